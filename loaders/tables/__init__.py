"""Tables of results, citations or papers, whose kind is recognised by their header."""
