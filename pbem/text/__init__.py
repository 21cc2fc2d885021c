"""Text that people type or save: decoding it, cleaning it, and finding things in it."""
