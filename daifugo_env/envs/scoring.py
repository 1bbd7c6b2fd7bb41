"""How the adapters pay, and what an illegal action costs."""

import warnings
from dataclasses import dataclass

from ..core.errors import IllegalMoveError
from ..engine.rewards import pays_by_match


@dataclass(frozen=True)
class Scoring:
    reward: str
    on_illegal: str

    def __post_init__(self) -> None:
        pays_by_match(self.reward)
        if self.on_illegal not in ("raise", "forfeit"):
            raise ValueError(f"unknown on_illegal {self.on_illegal!r}; choose from raise, forfeit")

    @property
    def by_match(self) -> bool:
        return pays_by_match(self.reward)

    def forfeit(self, error: IllegalMoveError, rounds_left: int) -> float:
        """Raise the error, or warn of it and return a reward so low that giving up never pays."""
        if self.on_illegal == "raise":
            raise error
        warnings.warn(f"the match is forfeit: {error}", stacklevel=3)
        return -1.0 if self.by_match else -float(rounds_left)


def standing(scores: list[int], seat: int, forfeited: bool = False) -> dict[str, int]:
    """What `info` holds from version 1 on. Equal totals share a place, and a forfeit comes last."""
    ahead = len(scores) - 1 if forfeited else sum(score > scores[seat] for score in scores)
    return {"place": ahead, "score": scores[seat]}
