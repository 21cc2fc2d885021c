"""A ladder: players challenge those a little above them, and take their rungs if they win."""
