"""The rules that turn records into nodes: papers, then boards and results, then methods.

Every rule is a function of the records alone, never of what an earlier run concluded. That is
why load order does not matter and why an unload or an undone merge leaves no trace.
"""
