"""A bot that draws from Torch's global generator, in a module that a worker imports only to make it."""

import torch


class Sampler:
    def act(self, view):
        moves = view.legal_moves()
        return moves[torch.randint(len(moves), ())]
