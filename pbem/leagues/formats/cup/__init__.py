"""A cup: the best of each table go through, until one table is left."""
