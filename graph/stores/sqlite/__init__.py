"""The primary store: one SQLite file with the records and the graph derived from them."""
