"""A self-hosted play-by-email server for board games."""
