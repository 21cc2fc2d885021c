"""What begins each of our mails, so that a reply which quotes it without marks is cut there."""

PREVIEW = "▸"
"""It stands before the preview, which comes even before the line to write above."""
