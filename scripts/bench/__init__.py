"""The figures in docs/performance.md. Each is a ratio within one run, at full durability."""
