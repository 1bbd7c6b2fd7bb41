"""What to try after a match: stronger opponents for a winner, and otherwise one more house rule."""

from typing import NamedTuple

from ...bots import TIERS
from ...bots.loading import bare_name
from ...match.game import Game
from ...match.summary import in_force
from ..saves.match import HUMAN_SEAT, Match

# The order in which house rules are suggested: Standard's, the easiest to grasp first, and then those that
# Tournament and All-in add.
LADDER = (
    *("eight_cut", "revolution", "straights", "suit_lock", "spade_three", "jack_back"),
    *("forbidden_finish", "dethroning", "five_skip", "seven_give", "nine_reverse", "ten_discard"),
)


class Suggestion(NamedTuple):
    """A next match to try, with either one more rule or a higher level of opponent."""

    match: Match  # a new one, with that change
    rule: str = ""  # a field of `Rules`
    level: str = ""  # one of `TIERS`


def suggestion_after(match: Match) -> Suggestion | None:
    """Return the one next step for the first seat of a finished match, if any is left."""
    scores = match.game.scores
    has_won = scores[HUMAN_SEAT] == max(scores)
    stronger = _next_opponents(match) if has_won else None
    return stronger or _next_rule(match)


def _next_opponents(match: Match) -> Suggestion | None:
    """Raise the weakest of the levels at the table by one. Other bots stay."""
    tiers = [bare_name(bot) for bot in match.opponents]
    weakest = next((tier for tier in TIERS[:-1] if tier in tiers), None)
    if weakest is None:
        return None
    level = TIERS[TIERS.index(weakest) + 1]
    opponents = tuple(
        level if tier == weakest else bot for tier, bot in zip(tiers, match.opponents, strict=True)
    )
    harder = Match(Game(match.game.rules), opponents, match.names, hints=match.hints)
    return Suggestion(harder, level=level)


def _next_rule(match: Match) -> Suggestion | None:
    """Add the first rule of `LADDER` that is not in force."""
    rules = match.game.rules
    # UECda admits no house rule, and a short deck may lack a rule's cards.
    if rules.uecda or in_force(rules, "ranks"):
        return None
    useful = (field for field in LADDER if field != "spade_three" or rules.jokers)
    rule = next((field for field in useful if not in_force(rules, field)), None)
    if rule is None:
        return None
    game = Game(rules.replace(**{rule: True}))
    return Suggestion(Match(game, match.opponents, match.names, hints=match.hints), rule=rule)
