"""Jimothy's rules as pure functions over frozen values. Each move carries its own time."""
