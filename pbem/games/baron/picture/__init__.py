"""The pictures: a land of printed tiles on a table, with wooden pieces on it."""
