"""Writing and sending the queued notices."""
