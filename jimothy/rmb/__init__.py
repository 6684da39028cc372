"""Wars fought on a regional message board (RMB): pasted or followed, then mirrored here."""
