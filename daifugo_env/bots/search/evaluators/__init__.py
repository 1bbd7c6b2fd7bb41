"""Estimates of each candidate move's reward, in sampled deals."""
