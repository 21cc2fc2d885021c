"""Looking after the whole site: backups, and deleting expired rows."""
