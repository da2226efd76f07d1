"""How each answer looks in the terminal."""
