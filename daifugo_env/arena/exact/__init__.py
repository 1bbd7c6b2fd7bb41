"""Exact exploitability, in games that are small enough to solve."""
