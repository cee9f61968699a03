"""The `civicline` command."""
