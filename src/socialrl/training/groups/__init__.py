"""Training the strategist's policy for groups. Importing its modules imports JAX."""
