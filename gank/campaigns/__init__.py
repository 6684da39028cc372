"""Campaigns. The lock order is: campaign, fight's thread, scene's thread, sheet."""
