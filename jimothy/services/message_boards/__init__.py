"""Wars fought on a regional message board: pasted or followed, confirmed, and mirrored here."""
