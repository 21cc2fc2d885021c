"""Schedules, standings, seasons and ratings. Its sweep copies results from its matches."""
