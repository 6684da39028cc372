"""Who may sign up, and the moderators' review of new accounts."""
