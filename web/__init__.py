"""Webhooks and the staff console."""
