"""The faces: Python (`library`), the command line and HTTP. `catalogue` lists their questions."""
