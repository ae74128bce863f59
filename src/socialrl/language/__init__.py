"""Words: model clients, and reading, writing and checking what delegates say."""
