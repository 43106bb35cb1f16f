"""Results for people: the terminal, JSON, the map and the page."""
