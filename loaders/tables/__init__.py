"""What a table means, in whichever container it comes: its header tells."""
