"""The reflex network as a Torch module, for training. The search runs it compiled."""

from typing import Any

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import embedding_bag, pad

from ..._support.arguments import check_version
from ..._support.arrays import Ints
from ..._support.files import StrPath
from ..._support.intrinsics.lanes import WIDTH
from ...encoding.decisions import Decisions
from ..search.reflex import network as layout
from ..search.reflex.rows import rows_for


class _SumRows(torch.autograd.Function):
    """Sums rows of a table as `embedding_bag` does, for several arrays of rows.

    Torch's own gradient for it takes six times as long.
    """

    @staticmethod
    def forward(context: Any, table: Tensor, *arrays: Ints) -> tuple[Tensor, ...]:
        context.arrays = arrays
        context.rows = len(table)
        return tuple(
            embedding_bag(torch.tensor(rows, device=table.device), table, mode="sum") for rows in arrays
        )

    @staticmethod
    def backward(context: Any, *gradients: Tensor) -> tuple[Tensor | None, ...]:
        """Return the table's gradient.

        A row's gradient is itself a bag: of the gradients of the sums that it went into.
        """
        # In 16 bits, NumPy sorts them by radix.
        rows = np.concatenate([array.astype(np.int16).ravel() for array in context.arrays])
        widths = np.concatenate([np.full(len(array), array.shape[1]) for array in context.arrays])
        sums = np.repeat(np.arange(len(widths)), widths)[np.argsort(rows, kind="stable")]
        counts = np.bincount(rows, minlength=context.rows)
        device = gradients[0].device
        bags = torch.from_numpy(sums).to(device)
        starts = torch.from_numpy(counts.cumsum() - counts).to(device)
        gradient = embedding_bag(bags, torch.cat(gradients), starts, mode="sum")
        gradient[0] = 0  # it stands in for the opponents who are out, and must stay all zeros
        return gradient, *(None for _ in gradients)


class Reflex(nn.Module):
    """The small network of the expert's playouts, as a Torch module to train.

    `reflex(decisions)` gives a logit for each entry of `decisions.legal`. A new one has random weights.

    Args:
        version: The version of the environment that the caller expects, or None for the present one.

    Attributes:
        STYLES: How many styles of play it can learn beside its own.
        table: Its only parameter, a matrix from which the features select rows.

    Raises:
        ValueError: If `version` is not the present one.
    """

    STYLES = layout.STYLES

    def __init__(self, version: int | None = None) -> None:
        check_version(version)
        super().__init__()
        table = 0.03 * torch.randn(layout.RULE_CONTEXT_ROWS, WIDTH)
        gates = slice(layout.GATE_ROWS, layout.RANK_ROWS)
        table[gates] = 0.3 * table[gates] + 0.08 * torch.randn(WIDTH).sign()
        table[0] = 0
        # The house rules' rows start at 0.
        self.table = nn.Parameter(pad(table, (0, 0, 0, layout.ROWS - len(table))))

    def forward(self, decisions: Decisions) -> Tensor:
        """Score every legal move, with no style.

        Args:
            decisions: The positions and their legal moves.

        Returns:
            Logits of shape [moves], one for each entry of `decisions.legal`.

        Raises:
            ValueError: If a position is not one of a game.
        """
        return self.with_styles(decisions)[0]

    def with_styles(self, decisions: Decisions) -> tuple[Tensor, Tensor]:
        """Score every legal move, and say how each style would change the scores.

        Args:
            decisions: The positions and their legal moves.

        Returns:
            The logits, of shape [moves], and what each style adds to them, of shape [moves, STYLES].

        Raises:
            ValueError: If a position is not one of a game.
        """
        gates, positions, moves = _SumRows.apply(self.table, *rows_for(decisions))  # type: ignore[no-untyped-call]
        owners = torch.from_numpy(decisions.owners).to(self.table.device)
        biases, styles = self.table[layout.BIAS_ROWS :].tensor_split([layout.STYLE_ROWS - layout.BIAS_ROWS])
        rules = torch.tensor(decisions.observation[:, layout.RULE_COLUMNS]).to(biases)
        for_positions, for_gates = rules @ biases.view(2, -1, WIDTH)
        positions = positions + for_positions
        gates = gates + for_gates
        hidden = (positions.index_select(0, owners) + moves).relu()
        return (hidden * gates.index_select(0, owners)).sum(1), hidden @ styles.T


def save_reflex(path: StrPath, reflex: Reflex) -> None:
    """Write a reflex file, with the weights rounded to 16-bit integers.

    Args:
        path: The file to write.
        reflex: The network to save.

    Raises:
        ValueError: If a weight is NaN, or too large for the file.
    """
    weights = reflex.table.detach().float().cpu()
    largest = torch.iinfo(torch.int16).max / layout.UNIT
    if not (weights.abs() <= largest).all():
        raise ValueError(f"a reflex file holds weights up to ±{int(largest)}, and these are larger or NaN")
    layout.write_reflex(path, weights.numpy())
