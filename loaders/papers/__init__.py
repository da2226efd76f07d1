"""Papers themselves: their LaTeX, `.bbl` files and PDFs. Each is read into a `Manuscript`."""
