"""A town's streets, corners and landmarks: reading them from files and keeping them."""
