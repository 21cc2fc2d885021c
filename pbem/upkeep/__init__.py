"""Keeping the whole site sound: backups, checks of its health and its data, and pruning."""
