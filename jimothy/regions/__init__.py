"""The home region, its embassies and its house rules."""
