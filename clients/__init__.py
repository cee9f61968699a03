"""Outside services other than the messaging providers."""
