"""Finding a person's own words in a reply, what they mean, and acting on that."""
