"""Importing the stat blocks and rosters that players kept by hand."""
