"""Deal files: a real negotiation, described by one side."""
