"""Gank's rules as pure functions over frozen values. There are no dice and no clock."""
