"""Telling players things: on the site, by email, by push and on Discord."""
