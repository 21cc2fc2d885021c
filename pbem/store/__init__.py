"""Settings, the database, signed tokens and the queue of notices."""
