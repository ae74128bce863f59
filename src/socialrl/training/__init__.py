"""Training the strategist."""
