"""Shapes, letters and cards, drawn afresh for each window size so that they stay crisp."""
