"""Questions about papers and the citations between them."""
