"""Mail: writing it, sending it, and reading what comes back."""
