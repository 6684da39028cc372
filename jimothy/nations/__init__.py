"""A nation and its stat block, between wars."""
