"""Neo4j holds a copy of the resolved graph, and answers every question from it alone."""
