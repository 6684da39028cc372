"""Trying house rules before they are adopted. Pure, like the rules."""
