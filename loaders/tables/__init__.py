"""CSV and TSV tables, told apart by their header."""
