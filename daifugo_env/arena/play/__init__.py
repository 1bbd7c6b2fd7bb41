"""Playing a contest: `pairings` shares it out, `deals` plays a part, and `run` gathers the parts."""
