"""The names of the rules and titles, as a newcomer is told them."""

from dataclasses import dataclass

from ..core.rules import Rules


@dataclass(frozen=True)
class HouseRule:
    field: str  # of Rules
    name: str
    japanese: str
    effect: str
    values: tuple[int, ...] = (False, True)

    def value(self, rules: Rules) -> int:
        return int(getattr(rules, self.field))


HOUSE_RULES = {
    rule.field: rule
    for rule in (
        HouseRule(
            "straights", "Straights", "kaidan", "Three or more cards in a row, of one suit, are a play."
        ),
        HouseRule(
            "revolution", "Revolution", "kakumei", "Four of a kind turns the order over: low cards win."
        ),
        HouseRule("eight_cut", "8-cut", "hachi-giri", "8s clear the pile at once, and their player leads."),
        HouseRule(
            "suit_lock", "Suit lock", "shibari", "Matching the pile's suits locks them until it clears."
        ),
        HouseRule(
            "spade_three", "3♠ counter", "supe-san gaeshi", "The 3♠ beats a single Joker and clears the pile."
        ),
        HouseRule(
            "jack_back", "Jack back", "eleven back", "Jacks turn the order over until the pile clears."
        ),
        HouseRule(
            "dethroning", "Dethroning", "miyako-ochi", "Last round's winner must win again or drop to last."
        ),
        HouseRule(
            "forbidden_finish",
            "Forbidden finish",
            "agari-kinshi",
            "Going out on a Joker, a 2 or a cutting card is a foul.",
        ),
        HouseRule("five_skip", "5-skip", "go-tobi", "Each 5 played skips one player."),
        HouseRule("seven_give", "7-give", "nana-watashi", "For each 7, you may give the next player a card."),
        HouseRule("nine_reverse", "9-reverse", "kyū-ribāsu", "9s turn the direction of play round."),
        HouseRule("ten_discard", "10-discard", "jū-sute", "For each 10, you may throw a card away."),
        HouseRule("jokers", "Jokers", "jōkā", "The strongest card alone, and wild among others.", (0, 1, 2)),
        HouseRule(
            "straight_revolution",
            "Long straights",
            "kaidan kakumei",
            "A straight of at least this length starts a revolution.",
            (0, 4, 5),
        ),
        HouseRule(
            "diamond_three_leads", "3♦ leads", "daiya-san sutāto", "Whoever holds the 3♦ leads each round."
        ),
    )
}

# The presets that the table offers, and whom each suits.
PRESET_NOTES = {
    "simple": "New? Start here",
    "standard": "The usual game",
    "tournament": "With fouls and dethroning",
    "all-in": "Most cards do something",
    "custom": "Switch any rule below",
}

# What the help adds to a rule's one line.
FINE_PRINT = {
    "straights": "Only a stronger straight of the same length beats one.",
    "revolution": "It lasts until the next one, or the round's end.",
    "suit_lock": "Play hearts on hearts, and only hearts may follow.",
    "forbidden_finish": "It puts you last. 8s and the 3♠ cut; in a revolution, 3s foul in place of 2s.",
    "jokers": "It can fill a set or a straight.",
}

# English title: (Japanese, in the game President)
TITLES = {
    "Tycoon": ("daifugō", "President"),
    "Rich": ("fugō", "Vice-President"),
    "Commoner": ("heimin", "Citizen"),
    "Poor": ("hinmin", "Vice-Scum"),
    "Pauper": ("daihinmin", "Scum"),
}
