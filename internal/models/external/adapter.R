# Answers Dossier's requests with a model from saveRDS. They arrive on the open connection `input`.

quoted <- function(x) {
  x <- gsub("[[:cntrl:]]", " ", gsub('(["\\\\])', "\\\\\\1", enc2utf8(as.character(x))))
  paste0('"', x, '"', collapse = ",", recycle0 = TRUE)
}

reply <- function(...) {
  writeLines(paste0("{", ..., "}"), useBytes = TRUE)
  flush(stdout())
}

# Whatever the model prints must not get among the replies.
quietly <- function(work) {
  capture.output(value <- suppressMessages(work))
  value
}

decoded <- function(fields) {
  text <- vapply(substring(fields, 2), URLdecode, "", USE.NAMES = FALSE)
  Encoding(text) <- "UTF-8"
  text
}

# Each byte's two hexadecimal digits as one integer, and the way back.
digits <- readBin(charToRaw(paste(sprintf("%02x", 0:255), collapse = "")), "integer", 256, size = 2)
bytes <- replace(raw(max(digits)), digits, as.raw(0:255))

packed <- function(numbers) {
  rawToChar(writeBin(digits[as.integer(writeBin(numbers, raw(), endian = "little")) + 1L], raw(), size = 2))
}

read_packed <- function(count) {
  pairs <- readBin(readBin(input, "raw", 16 * count), "integer", 8 * count, size = 2)
  numbers <- readBin(bytes[pairs], "double", count, endian = "little")
  replace(numbers, is.nan(numbers), NA)
}

read_rows <- function(line, model) {
  levels <- model$levels
  rows <- list()
  head <- strsplit(line, "\t", fixed = TRUE)[[1]]
  for (fields in strsplit(head[-1], " ", fixed = TRUE)) {
    name <- decoded(fields[2])
    values <- read_packed(as.numeric(head[1]))
    if (fields[1] == "text") values <- decoded(fields[-(1:2)])[values + 1]
    if (fields[1] == "flag") values <- as.logical(values)
    if (is.character(levels[[name]])) {
      unknown <- setdiff(as.character(values[!is.na(values)]), levels[[name]])
      if (length(unknown) > 0) stop("column ", name, " has '", unknown[1], "', which the model does not know")
      values <- factor(values, levels[[name]], ordered = name %in% model$ordered)
    } else if (is.character(values) && !is.null(model$forest)) {
      stop(unknown_order(name))
    }
    rows[[name]] <- values
  }
  readLines(input, 1) # the end of the numbers' line
  # R evaluates even the variables that a formula takes out, so they get a value of their type.
  for (name in setdiff(names(model$types), c(names(rows), model$features))) {
    if (!name %in% model$mentioned) next
    rows[[name]] <- switch(model$types[[name]], logical = FALSE, character = , factor = , ordered =
      factor(c(levels[[name]], "")[1], ordered = name %in% model$ordered), 0)
  }
  data.frame(rows, check.names = FALSE)
}

# randomForest turns ordered factors and text into positions, and may not keep the order.
unknown_order <- function(name) {
  paste0("the forest does not store the order of the levels of ", name, "; before saveRDS, run m$forest$xlevels$", name,
         " <- levels(as.factor(train$", name, ")), or train on an unordered factor")
}

# In poly(x, k), k is no column and may not have been saved. The stored coefficients tell it.
settle_degrees <- function(terms) {
  for (i in seq_along(attr(terms, "predvars"))[-1]) {
    term <- attr(terms, "predvars")[[i]]
    if (is.call(term) && identical(term[[1]], quote(poly)) && is.list(term$coefs) && !is.null(term$coefs$alpha)) {
      attr(terms, "predvars")[[i]] <- call("poly", match.call(poly, term)$x, degree = length(term$coefs$alpha), coefs = term$coefs)
    }
  }
  terms
}

# Returns the names that a formula's terms and offsets read.
from_formula <- function(terms) {
  if (is.null(terms)) return(NULL)
  variables <- as.list(attr(terms, if (is.null(attr(terms, "predvars"))) "variables" else "predvars"))[-1]
  used <- c(if (length(attr(terms, "factors")) > 0) which(rowSums(attr(terms, "factors")) > 0), attr(terms, "offset"))
  unique(unlist(lapply(variables[sort(used)], all.vars)))
}

# Adds what the model needs to know of its columns' types.
with_types <- function(model, fit) {
  if (is.function(fit)) return(model)
  terms <- fit[["terms"]]
  model$types <- attr(terms, "dataClasses")
  model$mentioned <- if (!is.null(terms)) all.vars(delete.response(terms))
  model$ordered <- c(names(which(model$types == "ordered")), names(Filter(is.ordered, fit[["ptype"]])))
  # A name inside a call, such as pi, may be a constant. As in R, a column of that name comes first.
  constant <- function(name) is.atomic(value <- get0(name, environment(terms))) && length(value) == 1
  if (!is.null(terms)) model$optional <- Filter(constant, setdiff(model$features, names(model$types)))
  if (inherits(fit, "randomForest")) {
    model$forest <- fit$forest
    model$ordered <- intersect(names(which(fit$forest$ncat == 1)), names(Filter(is.character, model$levels)))
    lost <- setdiff(intersect(names(which(model$types == "ordered" | model$types == "character")), model$features), model$ordered)
    if (length(lost) > 0) stop(unknown_order(lost[1]))
  } else if (is.null(terms) && inherits(fit[["finalModel"]], "randomForest")) {
    model$forest <- fit$finalModel$forest
  }
  model
}

# Returns the features, their levels, the classes, what the predictions are, and how to get them.
describe <- function(fit) {
  package <- c(gbm = "gbm", rpart = "rpart", randomForest = "randomForest", train = "caret")[class(fit)]
  for (name in na.omit(package)) loadNamespace(name)
  by_class <- function(features, levels, classes, type) {
    if (!is.character(classes)) return(list(features, levels, NULL, "values", function(rows) predict(fit, rows)))
    list(features, levels, as.vector(classes), "probabilities", function(rows) predict(fit, rows, type = type)[, classes])
  }
  if (is.function(fit)) {
    list(NULL, NULL, NULL, "", fit)
  } else if (inherits(fit, "gbm")) {
    loss <- fit$distribution$name
    output <- if (loss %in% c("bernoulli", "adaboost", "multinomial")) "probabilities"
      else if (loss %in% c("coxph", "pairwise", "huberized")) "scores" else "values"
    features <- if (is.null(fit$Terms)) fit$var.names else from_formula(fit$Terms)
    # With no count given, gbm uses the best by its test rows or its folds, or else all its trees.
    list(features, setNames(fit$var.levels, fit$var.names), fit$classes, output,
         function(rows) predict(fit, rows, type = "response"))
  } else if (inherits(fit, "lm")) {
    binomial <- inherits(fit, "glm") && grepl("binomial", fit$family$family)
    list(union(from_formula(terms(fit)), all.vars(fit$call$offset)), fit$xlevels, if (binomial) levels(fit$model[[1]]),
         if (binomial) "probabilities" else "values", function(rows) predict(fit, rows, type = "response"))
  } else if (inherits(fit, "rpart")) {
    by_class(from_formula(fit$terms), attr(fit, "xlevels"), attr(fit, "ylevels"), "prob")
  } else if (inherits(fit, "randomForest")) {
    features <- if (is.null(fit$terms)) names(fit$forest$xlevels) else from_formula(fit$terms)
    by_class(features, fit$forest$xlevels, fit$classes, "prob")
  } else if (inherits(fit, "train")) {
    features <- if (is.null(fit$terms)) names(fit$ptype) else from_formula(fit$terms)
    by_class(features, modifyList(lapply(fit$ptype, levels), as.list(fit$xlevels)), fit$levels, "prob")
  } else {
    stop("a model of class ", class(fit)[1], " is not supported; ",
         "save a function from a data frame to predictions instead: saveRDS(local({fit <- fit; function(rows) ...}), ...)")
  }
}

pack_outputs <- function(predictions) {
  if (is.factor(predictions) || is.character(predictions)) stop("it gives labels, but probabilities are needed")
  outputs <- matrix(as.numeric(unlist(predictions)), NROW(predictions))
  paste0('"', apply(outputs, 2, packed), '"', collapse = ",")
}

tryCatch({
  fit <- readRDS(commandArgs(trailingOnly = TRUE)[1])
  if (is.list(fit) && inherits(fit[["terms"]], "terms")) fit$terms <- settle_degrees(fit$terms)
  model <- with_types(setNames(quietly(describe(fit)), c("features", "levels", "classes", "output", "predict")), fit)
  factors <- sub("^(as\\.)?factor\\((.*)\\)$", "\\2", names(Filter(is.character, model$levels)))
  reply('"summary":', quoted(paste("R,", class(fit)[1])), ',"output":', quoted(model$output),
        ',"features":[', quoted(model$features), '],"categorical":[', quoted(factors), '],"optional":[', quoted(model$optional),
        '],"classes":[', quoted(model$classes), "]")
  while (length(line <- readLines(input, 1)) > 0) {
    rows <- read_rows(line, model) # now, since a model may never look at its argument
    reply('"packed":[', pack_outputs(quietly(model$predict(rows))), "]")
  }
}, error = function(e) reply('"error":', quoted(conditionMessage(e))))
