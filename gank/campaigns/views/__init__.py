"""A campaign's pages. Its threads are the board's."""
