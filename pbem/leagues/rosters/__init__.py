"""Reading a list of people from a file, as they really save it."""
