"""The species, attributes, items, moves and states that characters choose from."""
