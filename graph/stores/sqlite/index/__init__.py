"""The packed citations and roles, and what is computed on them."""
