"""Who is in a league, and how they come and go."""
