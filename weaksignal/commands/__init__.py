"""The commands. Each parses, calls the library and prints, importing only what it needs."""
