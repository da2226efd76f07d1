"""The rules that turn records into nodes: papers, then boards and results, then methods.

A rule reads the records, and what the rules before it made of them, but never its own earlier
output. That is why load order does not matter and why an unload or an undo leaves no trace.
"""
