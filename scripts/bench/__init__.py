"""The figures in docs/figures.md. Each is a ratio within one run, at full durability."""
