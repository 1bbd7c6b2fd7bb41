"""The scripts that make the figures in the docs. Run each from the root of a clone, with `python -m`."""
