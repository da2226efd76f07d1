"""Reports: an answer becomes a `Report` (contents), which each format then writes (formats)."""
