"""Fit a counterpart to recorded games, so that it can be rehearsed against cheaply."""
