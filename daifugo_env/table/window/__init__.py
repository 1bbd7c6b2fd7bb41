"""The table in a window: everything that imports pygame."""
