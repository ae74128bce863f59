"""Proposing and voting among 3 to 10 parties.

These functions serve one seat in one episode; the arena maps them over many. Empty seats have no
weight, and empty issues no share, so one program plays any size of group.
"""
