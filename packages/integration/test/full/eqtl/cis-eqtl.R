# For a few genes, the correlation with each variant within 100 kb, as JSON. Usage: Rscript cis-eqtl.R VCF BED
args <- commandArgs(trailingOnly = TRUE)
bed <- read.delim(args[2], check.names = FALSE)
samples <- system2("bcftools", c("query", "-l", shQuote(args[1])), stdout = TRUE)
pairs <- lapply(c(2, 200, 400, nrow(bed)), function(i) {
    first <- bed$start[i] + 1
    region <- sprintf("%s:%d-%d", bed[i, 1], first - 100001, bed$end[i] + 100001)
    format <- shQuote("%ID[\\t%GT]\\n")
    lines <- system2("bcftools", c("query", "-r", region, "-f", format, shQuote(args[1])), stdout = TRUE)
    cells <- do.call(rbind, strsplit(lines, "\t"))
    calls <- cells[, -1]
    dosage <- matrix(ifelse(grepl(".", calls, fixed = TRUE), NA, nchar(gsub("[0|/]", "", calls))), nrow(calls))
    r <- suppressWarnings(cor(t(dosage), unlist(bed[i, samples]), use = "pairwise.complete.obs"))
    data.frame(gene = bed$gene[i], variant = cells[, 1], r = r[, 1])
})
cat(jsonlite::toJSON(do.call(rbind, pairs), digits = NA, na = "null"))
