"""Trying house rules before they are adopted."""
