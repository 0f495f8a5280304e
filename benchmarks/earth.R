# Runs R's earth for regress_peer.py, on a table whose first columns are a name, the response and a fold.
suppressMessages(library(earth))
arguments <- commandArgs(trailingOnly = TRUE)
table <- read.delim(arguments[2], row.names = 1, colClasses = c("character", rep("numeric", as.integer(arguments[3]))))
y <- table[[1]]
if (arguments[1] == "exhaustive") {
  x <- as.matrix(table[-1])
  spans <- as.integer(arguments[4:5])
  seconds <- system.time(model <- earth(x, y, degree = 2, nk = 41, fast.k = 0, thresh = 0, penalty = 3,
                                        minspan = spans[1], endspan = spans[2]))
  cat(sum(seconds[1:2]), sum(proc.time()[1:2]), model$gcv, "\n")
} else {
  x <- as.matrix(table[-(1:2)])
  predicted <- y
  for (fold in unique(table[[2]])) {
    held <- table[[2]] == fold
    predicted[held] <- predict(earth(x[!held, ], y[!held], degree = as.integer(arguments[4])), x[held, ])
  }
  cat(100 * (1 - var(y - predicted) / var(y)), "\n")
}
