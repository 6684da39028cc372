"""A character's retirement or death."""
