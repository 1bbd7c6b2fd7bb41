"""Matches as Minari datasets, behind `daifugo dataset`. Writing one needs the `dataset` extra."""

from .saving import save_dataset

__all__ = ["save_dataset"]
