"""The networks: their files, their inference without Torch, and their Torch modules."""
