"""Hints and reviews. They come from the strongest bot that is ready, which is shown only a seat's view."""
