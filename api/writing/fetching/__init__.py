"""`fetch`: where the citation services meet the store."""
