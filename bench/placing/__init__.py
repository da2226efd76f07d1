"""How well `review` places papers' scores, against the rows that Papers with Code has for them."""
