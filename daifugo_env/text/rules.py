"""The rules in force, in plain ASCII and completely enough to play by."""

from collections.abc import Iterator
from functools import lru_cache

from ..core.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_SYMBOLS
from ..core.rules import DECLARATIONS, Rules, as_rules
from ..match.summary import deck_ranks, in_force, tributes

_IN_THE_BASICS = ("players", "rounds", "ranks", "tribute")
_SUITS = str.maketrans(SUIT_SYMBOLS, SUIT_LETTERS)

_PLAY = (
    "A set is 1 to 4 cards of one rank. The leader makes any play, and may not pass. Play goes up the seat "
    "numbers. Each next player passes, or beats the pile with a play of the same kind and size and a "
    "stronger rank. You may pass even if you could play, and are then out of the trick.\n"
    "When the turn would reach or pass whoever made the last play, the pile clears and they lead. If they "
    "have gone out, the next player leads.\n"
    "A player with no cards is out, and takes the best place left. The round ends when one player is left."
)


def describe_rules(rules: Rules | str = "standard") -> str:
    """Of a `Rules`, or of a preset by its name."""
    return _described(as_rules(rules))


@lru_cache(maxsize=256)  # so that a long transcript holds one copy
def _described(rules: Rules) -> str:
    parts = ("\n".join(part(rules)) for part in (_basics, _house_rules, _notation))
    return "\n\n".join(parts).translate(_SUITS)


def _basics(rules: Rules) -> Iterator[str]:
    places = ", ".join(f"{title} {points}" for title, points in zip(rules.titles, rules.points, strict=True))
    yield (
        f"Daifugo is a card game for {rules.players} players. Get rid of your cards before the others do. "
        f"A round gives these titles and points, first to last: {places}. "
        f"The highest total wins the match, which has {rules.rounds} round{'s' * (rules.rounds > 1)}."
    )
    ranks = " ".join(RANK_LETTERS[rank] for rank in deck_ranks(rules))
    yield (
        f"The deck has {len(rules.deck)} cards, and {len(rules.deck) - rules.blind} are dealt out. "
        f"The ranks, weak to strong, are {ranks}. The suits S, H, D and C have no strength. "
        "Plays and hand sizes are public, and hands are not."
    )
    yield _PLAY
    if not rules.diamond_three_leads:
        opener = "winner" if rules.winner_leads else "loser"
        yield f"The first leader is drawn at random. Last round's {opener} leads first in each later round."
    if paid := " and ".join(f"the {payer} pays the {to} {count}" for payer, to, count in tributes(rules)):
        yield (
            f"From round 2, players first pay their strongest cards as tribute: {paid}. "
            "Each receiver returns as many cards, any that they like. Only those two see them."
        )


def _house_rules(rules: Rules) -> Iterator[str]:
    fields = [field for field in DECLARATIONS if field not in _IN_THE_BASICS and in_force(rules, field)]
    yield (
        "These house rules, and no others, override the above. One that names a rank applies to sets of "
        "that rank, singles too, with any Jokers counted, and not to straights unless it says so."
    )
    for field in fields:
        rule = DECLARATIONS[field]
        name = rule.name if rule.is_switch else f"{rule.name} ({getattr(rules, field)})"
        yield " ".join(filter(None, (f"- {name}:", rule.help, rule.fine_print, rule.details)))
    if not fields:
        yield "- None."


def _notation(rules: Rules) -> Iterator[str]:
    picks = tributes(rules) or rules.seven_give or rules.ten_discard
    forms = {
        "A card is its rank and suit, with T for 10.": True,
        "A play is its cards, such as 4S 4H. To pass, write pass.": True,
        "A Joker is JK.": rules.jokers,
        "In a straight it names the card that it stands for: 3H 4H JK=5H.": rules.jokers and rules.straights,
        "Cards are returned, given or discarded one a move: pick 4C.": picks,
        "Ranks are bombed one a move: name 4.": rules.queen_bomber,
    }
    yield " ".join(form for form, applies in forms.items() if applies)
