"""A person's own pages: signing in, settings, vacations and unsubscribing."""
