"""Loaders turn files into records, and know nothing of stores.

`input` reads a file's bytes, `containers` finds tables, text or JSON items in them, and a format
says what those mean. A format is one module with a `FORMAT` and one line in `registry`.
"""
