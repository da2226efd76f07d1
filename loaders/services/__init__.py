"""Clients of the citation services. They turn requests into sources, and know nothing of stores."""
