# Evaluates each case in the JSON file on its tables, and prints the results as JSON.
suppressPackageStartupMessages({
  library(dplyr)
  library(tidyr)
})
job <- jsonlite::fromJSON(commandArgs(trailingOnly = TRUE)[1])
tables <- lapply(job$tables, as_tibble)
results <- lapply(job$cases, function(code) as.data.frame(ungroup(eval(parse(text = code), tables))))
cat(jsonlite::toJSON(results, dataframe = "rows", na = "null", digits = NA))
