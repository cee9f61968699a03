"""What a text means, worked out on this machine."""
