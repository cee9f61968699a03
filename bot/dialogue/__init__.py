"""What to do about a message: one module for each kind of talk."""
