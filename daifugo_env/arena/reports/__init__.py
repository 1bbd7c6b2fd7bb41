"""Results as text, files and plots."""
