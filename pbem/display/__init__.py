"""A match, a league or the site as one reader may see it, ready for a page or a mail."""
