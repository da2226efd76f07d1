"""Reports: `contents` turns an answer into a `Report`, and `formats` writes it."""
