"""`pbem setup`: asking what a site needs, trying its mail, and writing its files."""
