"""Stat blocks and ladders for other sites."""
