"""The rules and the tables. Nothing here words a message or knows a vendor."""
