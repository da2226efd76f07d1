"""The explorer: pages that the server renders from the same answers as the API."""
