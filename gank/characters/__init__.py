"""Building a character, and its sheet between fights."""
