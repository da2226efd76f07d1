"""Finding what a user means by a name."""
