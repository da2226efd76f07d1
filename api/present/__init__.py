"""How answers look: in the terminal, as reports, diagrams, exports and Cypher."""
