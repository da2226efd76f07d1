"""For people who write Cypher: example queries, a style, and a query for each answer."""
