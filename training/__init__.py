"""The self-play trainer and the recipes of the shipped policies. Run from a clone: `python -m training`."""
