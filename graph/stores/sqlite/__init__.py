"""The store of record: one SQLite file with the records and the graph resolved from them."""
