"""Collecting from the web: the crawler and the search services."""
