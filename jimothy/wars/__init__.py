"""Wars fought on this site."""
