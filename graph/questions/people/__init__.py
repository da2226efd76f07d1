"""Questions about authors: which authorships are one person, and what that person has done."""
