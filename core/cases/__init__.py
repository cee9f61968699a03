"""A fault from its report to its ending."""
