"""Schedules, standings, seasons and ratings. It sweeps up what happens in its matches."""
