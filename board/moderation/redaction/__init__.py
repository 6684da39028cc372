"""Taking down any published words, with the copies that the site has made of them."""
