"""The rules in force, in plain ASCII and completely enough to play by."""

from collections.abc import Iterable, Iterator
from functools import lru_cache

from ..core.cards import RANK_LETTERS, SUIT_LETTERS, SUIT_SYMBOLS, TEN
from ..core.declarations import Sentence, told_under
from ..core.rules import DECLARATIONS, Rules, as_rules
from ..match.summary import deck_ranks, in_force, tributes

_IN_THE_BASICS = ("players", "rounds", "ranks", "tribute")  # told in the first paragraph, not as house rules
_SUITS = str.maketrans(SUIT_SYMBOLS, SUIT_LETTERS)

_LEADING = [
    Sentence("A set is 1 to 4 cards of one rank.", lambda rules: not rules.uecda),
    Sentence("A set is 1 to 5 cards of one rank.", lambda rules: rules.uecda),
    Sentence("A play is a set.", lambda rules: not rules.straights),
    Sentence("A play is a set or a straight.", lambda rules: rules.straights),
    Sentence("The leader makes any play, and may not pass.", lambda rules: not rules.uecda),
    Sentence("The leader makes any play, or passes.", lambda rules: rules.uecda),
    Sentence("Play goes up the seat numbers.", lambda rules: not rules.nine_reverse),
    Sentence("Each round begins with play going up the seat numbers.", lambda rules: rules.nine_reverse),
]
_PASSING = [
    Sentence("You may pass even if you could play."),
    Sentence("You are then out of the trick until the pile clears.", lambda rules: not rules.play_after_pass),
    Sentence("You are then out of the trick until somebody plays.", lambda rules: rules.play_after_pass),
]
_CLEARING = [
    Sentence(
        "When the turn would reach or pass whoever made the last play, the pile clears and they lead.",
        lambda rules: not rules.uecda,
    ),
    Sentence(
        "Whoever made the last play gets a turn too, and may beat it. When all have passed, the pile clears "
        "and they lead.",
        lambda rules: rules.uecda,
    ),
    Sentence("If they have gone out, the next player leads."),
    Sentence("If all pass on an empty pile, the same leader starts again.", lambda rules: rules.uecda),
]
_GOING_OUT = [
    Sentence("A player with no cards is out."),
    Sentence("They take the best place left.", lambda rules: not rules.forbidden_finish),
    Sentence("They take the best place left, unless they fouled.", lambda rules: rules.forbidden_finish),
    Sentence("The round ends when one player is left."),
]
_HOUSE_RULES = [
    Sentence("These house rules are in force, and no others."),
    Sentence("One that names a rank applies to sets of that rank, singles too."),
    Sentence("Jokers in the set count.", lambda rules: rules.jokers),
    Sentence("It applies to a straight only if it says so.", lambda rules: rules.straights),
]
_NOTATION = [
    Sentence("A card is its rank and suit."),
    Sentence("T is the 10.", lambda rules: TEN in deck_ranks(rules)),
    Sentence("A play is its cards, such as 4S 4H. To pass, write pass."),
    Sentence("A Joker is JK.", lambda rules: rules.jokers),
    Sentence(
        "In a straight it names the card that it stands for: 3H 4H JK=5H.",
        lambda rules: rules.jokers and rules.straights,
    ),
    Sentence("Cards are returned one a move: pick 4C.", lambda rules: rules.rounds > 1 and rules.tribute),
    Sentence("Cards are given one a move: pick 4C.", lambda rules: rules.seven_give),
    Sentence("Cards are discarded one a move: pick 4C.", lambda rules: rules.ten_discard),
    Sentence("Ranks are bombed one a move: name 4.", lambda rules: rules.queen_bomber),
]


def describe_rules(rules: Rules | str = "standard") -> str:
    """Return the rules as English text, which speaks only of those in force.

    Args:
        rules: A `Rules`, or a preset's name.

    Returns:
        Three paragraphs of ASCII: the game, its house rules and the notation.

    Raises:
        ValueError: If there is no such preset.

    Example:
        >>> describe_rules("simple").partition(". ")[0]
        'Daifugo is a card game for 4 players'
        >>> "Revolution" in describe_rules("standard"), "Revolution" in describe_rules("simple")
        (True, False)
    """
    return _described(as_rules(rules))


@lru_cache(maxsize=256)  # so that a long transcript holds one copy
def _described(rules: Rules) -> str:
    paragraphs = ["\n".join(_basics(rules)), "\n".join(_house_rules(rules)), _told(rules, _NOTATION)]
    return "\n\n".join(paragraphs).translate(_SUITS)


def _told(rules: Rules, sentences: Iterable[Sentence]) -> str:
    return " ".join(told_under(rules, sentences))


def _basics(rules: Rules) -> Iterator[str]:
    places = ", ".join(f"{title} {points}" for title, points in zip(rules.titles, rules.points, strict=True))
    rounds = "1 round" if rules.rounds == 1 else f"{rules.rounds} rounds"
    yield (
        f"Daifugo is a card game for {rules.players} players. Get rid of your cards before the others do. "
        f"A round gives these titles and points, first to last: {places}. "
        f"The highest total wins the match, which has {rounds}."
    )
    ranks = " ".join(RANK_LETTERS[rank] for rank in deck_ranks(rules))
    yield (
        f"The deck has {len(rules.deck)} cards, and {len(rules.deck) - rules.blind} are dealt out. "
        f"As a round begins, the ranks are {ranks}, from weak to strong. "
        "The suits S, H, D and C have no strength. Plays and hand sizes are public, and hands are not."
    )
    yield f"{_told(rules, _LEADING)} {_answering(rules)} {_told(rules, _PASSING)}"
    yield _told(rules, _CLEARING)
    yield _told(rules, _GOING_OUT)
    if not rules.diamond_three_leads:
        yield "The first leader is drawn at random."
    if rules.rounds > 1:
        yield from _later_rounds(rules)


def _answering(rules: Rules) -> str:
    shape = "kind and size" if rules.straights else "size"
    rank = "an equal or stronger rank" if rules.equal_rank else "a stronger rank"
    proviso = ", unless a house rule says otherwise" if _listed_rules(rules) else ""
    return f"Each next player passes, or answers with a play of the pile's {shape} and {rank}{proviso}."


def _later_rounds(rules: Rules) -> Iterator[str]:
    if not rules.diamond_three_leads:
        opener = "winner" if rules.winner_leads else "loser"
        yield f"Last round's {opener} leads first in each later round."
    paid = " and ".join(
        f"the {payer} pays the {receiver} {count}" for payer, receiver, count in tributes(rules)
    )
    if paid:
        yield (
            f"From round 2, players first pay their strongest cards as tribute, by last round's titles: "
            f"{paid}. Each receiver returns as many cards, any that they like. Only those two see them."
        )


def _listed_rules(rules: Rules) -> list[str]:
    """Return the fields of the house rules in force, but for those that the basics tell."""
    return [field for field in DECLARATIONS if field not in _IN_THE_BASICS and in_force(rules, field)]


def _house_rules(rules: Rules) -> Iterator[str]:
    fields = _listed_rules(rules)
    yield _told(rules, _HOUSE_RULES) if fields else "No house rule is in force."
    for field in fields:
        rule = DECLARATIONS[field]
        name = rule.name if rule.is_switch else f"{rule.name} ({getattr(rules, field)})"
        yield " ".join([f"- {name}:", rule.help, *told_under(rules, [*rule.fine_print, *rule.details])])
