"""Resolves the names that users type to papers, boards, methods and tasks."""
