"""Playing a contest: `pairings` plans it, `deals` plays a part, and `run` gathers the parts."""
