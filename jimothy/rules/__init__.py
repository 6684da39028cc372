"""Jimothy's rules as pure functions over frozen values. Time arrives in the move."""
