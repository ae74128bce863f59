"""Train, benchmark and coach AI agents that negotiate for people."""
