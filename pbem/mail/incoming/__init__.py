"""Reading what comes back: replies, bounces, and robots' answers."""
