"""A backup is one SQLite file, whichever database it came from, and restores into either."""
