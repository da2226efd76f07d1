"""Pages of leaderboard and citation sites, saved as Markdown."""
