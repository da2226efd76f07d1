"""`fetch`: asks the citation services and stores their replies."""
