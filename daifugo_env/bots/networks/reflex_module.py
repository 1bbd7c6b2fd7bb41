"""The reflex network as a Torch module, for training. The search runs it compiled."""

import torch
from torch import Tensor, nn

from ..._support.files import StrPath
from ..._support.intrinsics.lanes import WIDTH
from ...encoding.decisions import Decisions
from ..search.reflex import GATE_ROWS, RANK_ROWS, ROWS, UNIT, rows_for, write_reflex


class Reflex(nn.Module):
    """`reflex(decisions)` gives a logit for each entry of `decisions.legal`, under UECda's rules."""

    def __init__(self) -> None:
        super().__init__()
        table = 0.03 * torch.randn(ROWS, WIDTH)
        table[GATE_ROWS:RANK_ROWS] = 0.3 * table[GATE_ROWS:RANK_ROWS] + 0.08 * torch.randn(WIDTH).sign()
        table[0] = 0
        self.table = nn.Parameter(table)

    def forward(self, decisions: Decisions) -> Tensor:
        gate_rows, position_rows, move_rows, owners = (
            torch.from_numpy(rows).to(self.table.device) for rows in (*rows_for(decisions), decisions.owners)
        )
        gates = nn.functional.embedding_bag(gate_rows, self.table, mode="sum")
        # Row 0 stands in for the opponents who are out, and must stay all zeros.
        positions = nn.functional.embedding_bag(position_rows, self.table, mode="sum", padding_idx=0)
        moves = nn.functional.embedding_bag(move_rows, self.table, mode="sum")
        return ((positions.index_select(0, owners) + moves).relu() * gates.index_select(0, owners)).sum(1)


def save_reflex(path: StrPath, reflex: Reflex) -> None:
    """A reflex file, with the weights rounded to 16-bit integers."""
    weights, largest = reflex.table.detach().float().cpu(), torch.iinfo(torch.int16).max / UNIT
    if not (weights.abs() <= largest).all():
        raise ValueError(f"a reflex file holds weights up to ±{int(largest)}, and these are larger or NaN")
    write_reflex(path, weights.numpy())
