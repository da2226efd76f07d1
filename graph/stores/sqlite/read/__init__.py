"""The reader interface over the file."""
