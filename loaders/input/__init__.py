"""Getting at the content of a file or URL, and keeping the account of its records."""
