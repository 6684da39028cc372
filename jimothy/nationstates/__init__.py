"""The NationStates API. It is not called unless NATIONSTATES_CONTACT is set."""
