"""The news of a week or a season: as a page, as a dispatch, and for Discord."""
