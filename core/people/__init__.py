"""Residents, crews and staff, and the addresses that they write from."""
