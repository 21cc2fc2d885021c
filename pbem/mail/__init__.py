"""Writing, sending and receiving mail."""
