"""The two stores, behind the one interface in `reader`."""
