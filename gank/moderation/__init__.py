"""The moderators' tools for Gank."""
