"""Reading a PDF's front matter and reference lists."""
