"""The graph: its model, how records resolve into it, its stores and its questions."""
