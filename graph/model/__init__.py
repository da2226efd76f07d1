"""What sources say (records) and what citewalk makes of it (nodes)."""
