"""Many matches stepped in one call."""
