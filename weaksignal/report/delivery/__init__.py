"""Send a digest by mail, or to a webhook."""
