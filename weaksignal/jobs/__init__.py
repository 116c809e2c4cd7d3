"""The public functions: each joins the indexer, the analysis and a store into one job."""
