"""Writing a mail: a writer gathers, a template gives the words, and two layouts set them."""
