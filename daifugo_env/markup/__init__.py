"""The HTML that reports and notebooks share. Whatever is given as text stays text."""
