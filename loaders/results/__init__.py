"""Results in wide tables, which have a column for each metric, and in the output of harnesses."""
