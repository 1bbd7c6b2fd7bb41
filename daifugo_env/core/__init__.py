"""Cards, the action table, moves and rules: values, with no game in progress."""
