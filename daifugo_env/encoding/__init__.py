"""Positions and moves as numbers for networks. Compiled like the engine, but no rule is decided here."""
