"""citewalk beside NetworkX, igraph and Cypher, up to a million papers. `make bench` runs it."""
