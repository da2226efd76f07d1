"""What has changed about the papers, authors, boards and tasks that a user watches."""
