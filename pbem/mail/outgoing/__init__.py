"""Sending mail: the queue of notices, and the ways in which a mail can leave."""
