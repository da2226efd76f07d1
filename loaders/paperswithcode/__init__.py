"""The Papers with Code archive."""
