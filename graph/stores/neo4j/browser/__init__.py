"""For people who write Cypher: example queries, a style, and links to the Browser."""
