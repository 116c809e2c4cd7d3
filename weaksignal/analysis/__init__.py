"""Arrays in, records out. Nothing here reads or writes a file, a store or the network."""
