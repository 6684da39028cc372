"""Gank's fights."""
