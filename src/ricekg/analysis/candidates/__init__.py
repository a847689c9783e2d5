"""The genes of regions and GWAS peaks, ranked for a trait."""
