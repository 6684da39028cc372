"""The moderators' tools for Jimothy."""
