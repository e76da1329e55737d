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
  distinct <- unique(fields[fields != "NA"])
  text <- vapply(substring(distinct, 2), URLdecode, "", USE.NAMES = FALSE)
  Encoding(text) <- "UTF-8"
  text[match(fields, distinct)]
}

read_rows <- function(line, levels) {
  rows <- list()
  for (fields in strsplit(strsplit(line, "\t", fixed = TRUE)[[1]], " ", fixed = TRUE)) {
    name <- decoded(fields[2])
    values <- if (fields[1] == "text") decoded(fields[-(1:2)]) else suppressWarnings(as.numeric(fields[-(1:2)]))
    if (fields[1] == "flag") values <- as.logical(values)
    if (is.character(levels[[name]])) {
      unknown <- setdiff(as.character(values[!is.na(values)]), levels[[name]])
      if (length(unknown) > 0) stop("column ", name, " has '", unknown[1], "', which the model does not know")
      values <- factor(values, levels[[name]])
    }
    rows[[name]] <- values
  }
  data.frame(rows, check.names = FALSE)
}

# Returns the features, their levels, the classes, what the predictions are, and how to get them.
describe <- function(fit) {
  package <- c(gbm = "gbm", rpart = "rpart", randomForest = "randomForest", train = "caret")[class(fit)]
  for (name in na.omit(package)) loadNamespace(name)
  from_formula <- function(terms) if (!is.null(terms)) all.vars(delete.response(terms))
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
    list(from_formula(terms(fit)), fit$xlevels, if (binomial) levels(fit$model[[1]]),
         if (binomial) "probabilities" else "values", function(rows) predict(fit, rows, type = "response"))
  } else if (inherits(fit, "rpart")) {
    by_class(from_formula(fit$terms), attr(fit, "xlevels"), attr(fit, "ylevels"), "prob")
  } else if (inherits(fit, "randomForest")) {
    features <- if (is.null(fit$terms)) names(fit$forest$xlevels) else from_formula(fit$terms)
    by_class(features, fit$forest$xlevels, fit$classes, "prob")
  } else if (inherits(fit, "train")) {
    features <- if (is.null(fit$terms)) names(fit$ptype) else from_formula(fit$terms)
    by_class(features, lapply(fit$ptype, levels), fit$levels, "prob")
  } else {
    stop("a model of class ", class(fit)[1], " is not supported; ",
         "save a function from a data frame to predictions instead: saveRDS(local({fit <- fit; function(rows) ...}), ...)")
  }
}

as_json <- function(predictions) {
  if (is.factor(predictions) || is.character(predictions)) stop("it gives labels, but probabilities are needed")
  numbers <- as.numeric(unlist(predictions))
  columns <- matrix(ifelse(is.finite(numbers), sprintf("%.17g", numbers), "null"), NROW(predictions))
  paste0("[", do.call(paste, c(asplit(columns, 2), sep = ",")), "]", collapse = ",")
}

tryCatch({
  fit <- readRDS(commandArgs(trailingOnly = TRUE)[1])
  model <- setNames(quietly(describe(fit)), c("features", "levels", "classes", "output", "predict"))
  factors <- sub("^(as\\.)?factor\\((.*)\\)$", "\\2", names(Filter(is.character, model$levels)))
  reply('"summary":', quoted(paste("R,", class(fit)[1])), ',"output":', quoted(model$output),
        ',"features":[', quoted(model$features), '],"categorical":[', quoted(factors), '],"classes":[', quoted(model$classes), "]")
  while (length(line <- readLines(input, 1)) > 0) {
    reply('"predictions":[', as_json(quietly(model$predict(read_rows(line, model$levels)))), "]")
  }
}, error = function(e) reply('"error":', quoted(conditionMessage(e))))
