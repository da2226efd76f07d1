"""The map of a research field: its papers, their topics, and the topics' labels."""
