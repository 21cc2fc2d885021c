"""The pages of the site as a whole, and its operator's."""
