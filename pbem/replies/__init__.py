"""What a person's reply means, and acting on it. `mail.incoming` finds its words."""
