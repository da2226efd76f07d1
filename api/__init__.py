"""The three faces: Python (`library`), the command line and HTTP. They only present answers."""
