"""Inviting, starting, moving, timing out and finishing. The only writer of a match's log."""
