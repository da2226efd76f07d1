"""`review`: a paper's tables on their boards, and what the boards and the graph say of it."""
