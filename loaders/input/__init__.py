"""Reading the content of a file or URL, and counting what became of its records."""
