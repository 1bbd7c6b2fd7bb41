"""The rows of the Markdown tables that these scripts print."""

from collections.abc import Iterable, Sequence


def line(cells: Iterable[str]) -> str:
    """Return one row of a table."""
    return f"| {' | '.join(cells)} |"


def heading(labels: Sequence[str], figures: Sequence[str] = ()) -> str:
    """Return a table's first two rows. The columns of figures come last, and are aligned to the right."""
    alignments = ["---"] * len(labels) + ["---:"] * len(figures)
    return f"{line([*labels, *figures])}\n{line(alignments)}"
