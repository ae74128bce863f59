"""Fine-tune a language model to negotiate. Settings and exports need no torch; `job` does."""
