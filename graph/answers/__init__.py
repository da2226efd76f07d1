"""What every answer is made of: lists, options, evidence and advice."""
