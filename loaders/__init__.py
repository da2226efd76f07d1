"""Loaders turn pages, tables and dumps into records. They know nothing of stores.

A format is one module with a `FORMAT` and one line in `registry`. `tables/papers.py` is a small
one to start from.
"""
