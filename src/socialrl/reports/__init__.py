"""Self-contained HTML pages and exports, from result objects."""
