# Writes an experiment_list with BiocDuckDB, and prints what it says on reading that back. Then it reads our list the
# way that docs/reference/format.md gives.
suppressPackageStartupMessages({
  library(BiocDuckDB)
  library(MultiAssayExperiment)
})
dirs <- commandArgs(trailingOnly = TRUE)

counts <- matrix(1:6, 2, dimnames = list(c("g1", "g2"), c("a", "b", "c")))
resources <- writeParquet(ExperimentList(rna = SummarizedExperiment(list(counts = counts))), dirs[1])
writeDatapackage("experiment_list", resources, dirs[1])
member <- dim(readParquet(file.path(dirs[1], resources[[1]]$path)))
own <- tryCatch(class(readParquet(dirs[1])), error = conditionMessage)

listed <- jsonlite::read_json(file.path(dirs[2], "datapackage.json"))$resources
ours <- readParquet(dirs[2], package = listed, model = "experiment_list")
cat(jsonlite::toJSON(list(member = member, own = own, ours = unname(as.array(assay(ours$rna))))))
