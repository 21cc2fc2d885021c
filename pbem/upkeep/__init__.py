"""Looking after the whole site: backups, and clearing out what is spent."""
