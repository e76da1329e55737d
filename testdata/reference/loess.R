# Writes loess.json: Rscript loess.R
set.seed(1)
cases <- lapply(c(6, 10, 37, 100), function(n) {
  x <- seq(-2, 5, length.out = n)
  y <- as.numeric(x > 1) + round(rnorm(n, sd = 0.3), 3)
  list(x = x, y = y, fitted = suppressWarnings(fitted(loess(y ~ x, surface = "direct", statistics = "none"))))
})
jsonlite::write_json(cases, "loess.json", digits = NA)
