"""Determinizations: deals of the hidden cards that fit what one seat has seen."""
