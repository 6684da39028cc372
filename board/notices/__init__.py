"""Telling players things: on the site, by email and on Discord."""
