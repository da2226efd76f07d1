"""Answers and bulk files of the citation services."""
