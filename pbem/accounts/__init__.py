"""A person's acts that reach into their matches and leagues."""
