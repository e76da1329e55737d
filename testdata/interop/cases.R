# Trains models in R, and writes each with R's own answers: Rscript cases.R FOLDER
set.seed(1)
n <- 300
rows <- data.frame(x = round(rnorm(n), 2), count = sample(0:5, n, TRUE), home.town = factor(sample(c("Leeds", "a b", "50% \"c\""), n, TRUE)))
signal <- rows$x + cos(rows$count) + as.integer(rows$home.town) + rnorm(n)
targets <- list(value = round(signal, 3), two = as.integer(signal > 2), word = factor(ifelse(signal > 2, "buy", "leave")))
grid <- c(0, 0.5, 1.5, 4.25)

case <- function(name, target, fit, answer, refused = NULL) {
  folder <- file.path(commandArgs(TRUE)[1], paste0("r-", name))
  dir.create(folder)
  data <- cbind(y = targets[[target]], rows)
  model <- fit(data)
  saveRDS(model, file.path(folder, "model.rds"))
  write.csv(setNames(data, c("y", "x", "count", if (name == "function") "home.town" else "home town")), file.path(folder, "data.csv"), row.names = FALSE)
  writeLines(c("data: {path: data.csv, target: y}", "model: {path: model.rds}",
               sprintf("analyses: [predictions, {pdp: {features: count, grid: {count: [%s]}}}]", toString(grid))), file.path(folder, "report.yaml"))
  if (!is.null(refused)) return(writeLines(sprintf('{"refused": "%s"}', refused), file.path(folder, "expected.json")))
  means <- sapply(grid, function(v) mean(answer(model, replace(rows, "count", v))))
  writeLines(sprintf(
    '{"tolerance": 1e-12, "tables": {"predictions.values": {"value": "prediction", "rows": [%s]}, "pdp.curves": {"value": "mean", "rows": [%s]}}}',
    toString(sprintf('{"row": %d, "prediction": %.17g}', 1:n, answer(model, rows))), toString(sprintf('{"value": %g, "mean": %.17g}', grid, means))
  ), file.path(folder, "expected.json"))
}

library(gbm)
response <- function(model, rows) predict(model, rows, type = "response")
second <- function(model, rows) predict(model, rows, type = "prob")[, 2]
case("gbm", "value", function(d) gbm(y ~ ., "gaussian", d, n.trees = 200, cv.folds = 3, n.cores = 1),
     function(model, rows) predict(model, rows, which.min(model$cv.error)))
case("gbm-bernoulli", "two", function(d) gbm(y ~ ., "bernoulli", d, interaction.depth = 2), response)
case("lm", "value", function(d) lm(y ~ x + poly(count, 2) + home.town, d), response)
case("glm", "word", function(d) glm(y ~ ., binomial, d), response)
case("rpart", "word", function(d) rpart::rpart(y ~ ., d), second)
case("forest", "word", function(d) randomForest::randomForest(y ~ ., d, ntree = 20), second)
case("caret", "word", function(d) caret::train(y ~ ., d, "glm", trControl = caret::trainControl("none")), second)
case("function", "value", function(d) local({ fit <- lm(y ~ ., d); function(rows) { print("noise"); predict(fit, rows) } }), function(model, rows) model(rows))
case("minus", "word", function(d) glm(y ~ . - x - home.town, binomial, d), response)
case("offset", "two", function(d) glm(y ~ count, poisson, d, offset = log(abs(x) + 1)), response)
degree <- 2
case("constants", "value", function(d) lm(y ~ poly(count, degree) + sin(pi * x), d), response)

# The levels are not in alphabetical order, so their positions cannot be guessed.
rows$home.town <- ordered(rows$home.town, c("a b", "50% \"c\"", "Leeds"))
forest <- function(d) randomForest::randomForest(y ~ ., d, ntree = 20)
case("ordered-rpart", "word", function(d) rpart::rpart(y ~ ., d), second)
case("ordered-gbm", "two", function(d) gbm(y ~ ., "bernoulli", d), response)
case("ordered-forest-xy", "word", function(d) randomForest::randomForest(d[-1], d$y, ntree = 20), second)
case("ordered-forest", "word", forest, refused = "m$forest$xlevels$home.town <- levels(")
case("ordered-forest-told", "word", function(d) { m <- forest(d); m$forest$xlevels$home.town <- levels(d$home.town); m }, second)

rows$x[7] <- NA
case("gaps-glm", "word", function(d) glm(y ~ ., binomial, d), refused = "the gaps in x")
case("gaps-caret", "word", function(d) caret::train(y ~ ., d, "glm", na.action = na.omit, trControl = caret::trainControl("none")), refused = "the gaps in x")

# A gap arrives as NA, and not as NaN or as text.
rows$home.town[9] <- NA
own <- function(model, rows) model(rows)
case("gaps-function", "value", function(d) function(rows) is.na(rows$x) + 2 * is.nan(rows$x) + 4 * is.na(rows[[3]]) + rows[[3]] %in% "a b" / 2, own)
case("too-few", "value", function(d) function(rows) rows$count[-1], refused = "predictions for")
# The adapter's own names are not among the model's globals.
case("globals", "value", function(d) function(rows) rows$count + exists("digits") + exists("input"), own)
