"""`pbem doctor`: trying the settings for real, and saying how to mend what fails."""
