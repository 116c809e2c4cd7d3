"""A study too large for memory: search a sample, and count every document in batches."""
