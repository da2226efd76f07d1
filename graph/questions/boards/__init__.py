"""Questions about leaderboards, their methods and their tasks."""
