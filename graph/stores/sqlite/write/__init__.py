"""One write: take records in, then resolve again just what they touch (see `writer`)."""
