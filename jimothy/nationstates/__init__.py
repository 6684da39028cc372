"""The NationStates API. Nothing here runs until the operator gives a contact."""
