"""Graph algorithms on plain data, with no knowledge of stores or answers."""
