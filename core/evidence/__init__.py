"""The gate: no verified evidence, no resolved case."""
