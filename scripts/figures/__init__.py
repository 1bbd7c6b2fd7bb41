"""Whatever makes a figure in the docs. Run each from the root of a clone, with `python -m`."""
