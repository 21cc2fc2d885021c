"""Finding out whose fault a refused mail is, and acting on that."""
