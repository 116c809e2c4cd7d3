"""Analyse a large study in bounded memory, and update it for the cost of what is new."""
