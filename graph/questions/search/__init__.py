"""Searching by words."""
