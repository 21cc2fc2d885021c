"""Who someone is, and what they prefer."""
