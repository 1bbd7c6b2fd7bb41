"""The names of the rules and titles, as a newcomer is told them."""

from ...core.rules import COMMON_RULES, DECLARATIONS, DEFAULTS, Rules
from ...engine.state import blank_row, fields_of
from ...engine.tribute import tribute_due
from .language import mark

# Every field of `Rules` but those that are grouped with the number of players.
HOUSE_RULES = {
    field: rule for field, rule in DECLARATIONS.items() if rule.group != DECLARATIONS["players"].group
}
GROUPS = {
    group: [field for field, rule in HOUSE_RULES.items() if rule.group == group]
    for group in dict.fromkeys(rule.group for rule in HOUSE_RULES.values())
}

# The presets that the table offers, and whom each suits.
PRESET_NOTES = {
    "simple": mark("New? Start here"),
    "standard": mark("The usual game"),
    "tournament": mark("With fouls and dethroning"),
    "all-in": mark("Most cards do something"),
    "local": mark("With regional rules too"),
    "president": mark("The Western game"),
    "party": mark("President, with skips"),
    "mini": mark("Two players, three cards"),
    "custom": mark("Switch any rule below"),
}

# English title: (Japanese, in the game President)
TITLES = {
    "Tycoon": ("daifugō", mark("President")),
    "Rich": ("fugō", mark("Vice-President")),
    "Commoner": ("heimin", mark("Citizen")),
    "Poor": ("hinmin", mark("Vice-Scum")),
    "Pauper": ("daihinmin", mark("Scum")),
}


def in_force(rules: Rules, field: str) -> bool:
    """Whether the house rule makes the game differ from the basic one."""
    rule = HOUSE_RULES[field]
    basic = DEFAULTS[field] if field not in COMMON_RULES else 0  # the basic game has 13 ranks, and tribute
    return getattr(rules, field) != basic and (not rule.needs or getattr(rules, rule.needs))


def deck_ranks(rules: Rules) -> list[int]:
    """From weak to strong, without the Joker."""
    return sorted({card.rank for card in rules.deck if not card.is_joker})


def tributes(rules: Rules) -> list[tuple[str, str, int]]:
    """The payer's title, the receiver's, and the number of cards; the largest tribute first."""
    state = fields_of(blank_row(rules))
    return [
        (rules.titles[-1 - place], title, count)
        for place, title in enumerate(rules.titles)
        if (count := int(tribute_due(state, place)))
    ]
