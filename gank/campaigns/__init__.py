"""Campaigns. Lock a campaign first, then a fight's thread, then its scene's, then a sheet."""
