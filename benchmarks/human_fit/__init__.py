"""Fit the human-like counterparts to recorded games, and test them on held-out ones."""
