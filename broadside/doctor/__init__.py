"""Checks of an installation, for `broadside doctor` and for the governor's page."""
