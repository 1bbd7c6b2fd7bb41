"""The one place where a rule is decided. Python, compiled by Numba, over the record in `state`."""
