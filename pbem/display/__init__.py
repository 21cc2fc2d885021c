"""A match as one reader may see it, ready for a page or a mail."""
