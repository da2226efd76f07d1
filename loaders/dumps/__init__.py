"""Saved API responses and bulk files of the citation services."""
