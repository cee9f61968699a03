"""Find the imported streets, corners and landmarks in a text or near a pin."""
