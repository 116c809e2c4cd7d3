"""Text in, and the stores."""
