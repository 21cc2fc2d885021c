"""Changes to a player's account, which may reach into their matches, leagues and mail."""
