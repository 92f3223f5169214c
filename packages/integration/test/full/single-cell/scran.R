# Runs scuttle and scran on the simulated counts in a JSON file. Prints each result's columns as JSON.
suppressPackageStartupMessages({ library(Matrix); library(scuttle); library(scran) })
input <- jsonlite::fromJSON(commandArgs(trailingOnly = TRUE)[1])
counts <- as(input$counts * 1, "CsparseMatrix")
rownames(counts) <- input$names
label <- input$label
batch <- input$batch
logcounts <- normalizeCounts(counts)
some <- 1:150
typed <- !is.na(label)

columns <- function(table) lapply(as.list(table[, names(table) != "per.block"]), as.vector)
named <- function(table) c(list(name = rownames(table)), columns(table))
flat <- function(matrix) as.vector(as.matrix(matrix))
# The tests pass their options under our names.
renamed <- function(options) {
  names(options) <- tolower(gsub("([A-Z])", ".\\1", names(options)))
  if (!is.null(options$block)) options$block <- batch[typed]
  options
}
cases <- function(name, run) {
  lapply(jsonlite::fromJSON(input[[name]], simplifyDataFrame = FALSE), function(options) run(renamed(options)))
}
by_group <- function(method, options) do.call(method, c(list(logcounts[some, typed], label[typed]), options))

sce <- SingleCellExperiment(list(counts = counts[-(1:20), ]), altExps = list(Spike = SummarizedExperiment(list(counts = counts[1:20, ]))))
qc <- perCellQCMetrics(sce, subsets = list(A = 1:30, B = c(5, 200)), threshold = 1)
outliers <- function(...) {
  found <- isOutlier(qc$sum, nmads = 1.5, ...)
  list(outlier = as.logical(found), thresholds = as.vector(attr(found, "thresholds")))
}
factors <- geometricSizeFactors(counts)
lengths <- 500 + seq_len(nrow(counts))
grouped <- summarizeAssayByGroup(counts[some, typed], DataFrame(label = label, batch = batch)[typed, ], threshold = 1)
sets <- list(x = 1:10, y = c(5:40, 90))
x <- c(-40, -3, -0.2, 0, 0.4, 2, 9, 45, 700)
tails <- expand.grid(t = x, df = c(1, 2.5, 12, 39, 41, 300, 2e4, 3e6))
binomial <- expand.grid(share = c(0, 0.01, 0.3, 0.5, 0.95, 1), trials = c(1, 20, 3000, 4e5), odds = c(0.02, 1, 7))
binomial$successes <- round(binomial$share * binomial$trials)
set.seed(1)

results <- list(
  cells = columns(qc),
  filters = columns(perCellQCFilters(qc, sub.fields = TRUE, nmads = 2, batch = batch)),
  features = columns(perFeatureQCMetrics(counts, subsets = list(A = 1:50), threshold = 1)),
  outliers = list(
    outliers(), outliers(log = TRUE, min.diff = 0.8), outliers(batch = batch, type = "higher"),
    outliers(batch = batch, share.medians = TRUE), outliers(batch = batch, share.mads = TRUE),
    outliers(batch = batch, subset = batch != 1)
  ),
  scaling = list(
    geometric = factors, geometricSome = geometricSizeFactors(counts, subset.row = some, pseudo.count = 3),
    librarySome = librarySizeFactors(counts, subset.row = some),
    average = calculateAverage(counts), averageGiven = calculateAverage(counts, size.factors = 2 * factors),
    pseudoCount = flat(normalizeCounts(counts, pseudo.count = 3)[some, ]),
    uncentred = flat(normalizeCounts(counts, 2 * factors, log = FALSE, center.size.factors = FALSE)[some, ]),
    cpm = flat(calculateCPM(counts)[some, ]), cpmGiven = flat(calculateCPM(counts, size.factors = 2 * factors)[some, ]),
    tpm = flat(calculateTPM(counts, lengths)[some, ])
  ),
  grouped = c(lapply(as.list(assays(grouped)), flat), columns(colData(grouped))),
  sets = list(
    sums = flat(sumCountsAcrossFeatures(counts, sets)),
    means = flat(sumCountsAcrossFeatures(counts, seq_len(nrow(counts)) %% 7, average = TRUE)),
    detected = flat(numDetectedAcrossFeatures(counts, sets, threshold = 1))
  ),
  variances = cases("variances", function(options) {
    method <- get(gsub(" ", "", options$model))
    options$model <- NULL
    if (!is.null(options$block)) options$block <- batch
    columns(do.call(method, c(list(if (identical(method, modelGeneVar)) logcounts else counts), options)))
  }),
  markers = cases("markers", function(options) lapply(as.list(by_group(findMarkers, c(options, sorted = FALSE))), named)),
  pairwise = lapply(list(pairwiseTTests, pairwiseWilcox, pairwiseBinom), function(method) {
    found <- by_group(method, list())
    list(pairs = columns(found$pairs), statistics = lapply(found$statistics, named))
  }),
  scores = cases("scores", function(options) lapply(as.list(by_group(scoreMarkers, options)), named)),
  summary = lapply(as.list(by_group(summaryMarkerStats, list())), named),
  correlations = list(
    columns(correlatePairs(logcounts, subset.row = 1:25)),
    columns(correlatePairs(logcounts, subset.row = 5:25, block = batch, equiweight = FALSE)),
    columns(correlatePairs(logcounts, pairings = list(5:8, 8:12), block = batch)),
    columns(correlatePairs(logcounts, pairings = cbind(c(9, 1, 30), c(2, 7, 9))))
  ),
  student = c(tails, list(logP = pt(tails$t, tails$df, lower.tail = FALSE, log.p = TRUE))),
  normal = list(z = x, logP = pnorm(x, lower.tail = FALSE, log.p = TRUE)),
  binomial = c(binomial, list(logP = with(binomial, mapply(function(k, n, odds) {
    terms <- dbinom(k:n, n, odds / (1 + odds), log = TRUE)
    max(terms) + log(sum(exp(terms - max(terms))))
  }, successes, trials, odds))))
)
cat(jsonlite::toJSON(results, digits = I(17), na = "string"))
