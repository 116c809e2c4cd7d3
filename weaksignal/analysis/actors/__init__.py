"""Who is behind a signal: institutions, publishers, and organisations that the text names."""
