"""The pages of matches, from the invitation to the result."""
