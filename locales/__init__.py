"""One folder for each language: its catalog, examples and word lists."""
