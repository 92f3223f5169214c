# Evaluates R expressions on sets of ranges, and writes each result as strings, with 0-based positions.
suppressMessages(library(GenomicRanges))
paths <- commandArgs(trailingOnly = TRUE)
job <- jsonlite::fromJSON(paths[1], simplifyDataFrame = FALSE)

build <- function(rows, lengths) {
  column <- function(name) sapply(rows, `[[`, name)
  ranges <- GRanges(column("seqnames"), IRanges(column("start"), column("end")), column("strand"))
  if (length(lengths)) suppressWarnings(seqlengths(ranges) <- unlist(lengths)[seqlevels(ranges)] |> unname())
  ranges
}
show <- function(x) paste(as.character(seqnames(x)), start(x), end(x), as.character(strand(x)))
plain <- function(result) {
  if (is(result, "GRanges")) {
    if (is.null(result$score)) show(result) else paste(show(result), result$score)
  } else if (is(result, "GRangesList")) {
    unname(unstrsplit(relist(show(unlist(result)), result), ","))
  } else if (is(result, "Hits")) {
    text <- paste(from(result) - 1L, to(result) - 1L)
    if (!is.null(mcols(result)$distance)) text <- paste(text, mcols(result)$distance)
    text[order(from(result), to(result))]
  } else {
    ifelse(is.na(result), "NaN", tolower(result))
  }
}
# A vector with one subject or NA for each query, as hits.
chosen <- function(subjects) paste(which(!is.na(subjects)) - 1L, subjects[!is.na(subjects)] - 1L)
unstrand <- function(x) `strand<-`(x, value = "*")
solid <- function(x) x[width(x) > 0]
pairs <- function(x, y, ...) {
  hits <- sort(findOverlaps(x, y, maxgap = 2L, ...))
  list(x = x[from(hits)], y = y[to(hits)])
}

answers <- lapply(job$sets, function(set) {
  x <- build(set$x, set$lengths)
  y <- build(set$y, set$lengths)
  lapply(job$expressions, function(text) {
    tryCatch(as.character(suppressWarnings(plain(eval(str2lang(text))))), error = function(e) "error")
  })
})
jsonlite::write_json(answers, paths[2])
