"""The names of the rules and titles, as a newcomer is told them."""

from ..core.rules import DECLARATIONS, Rules
from ..engine.state import blank_row, fields_of
from ..engine.tribute import tribute_due

# Every field of `Rules` but those that are grouped with the number of players.
HOUSE_RULES = {
    field: rule for field, rule in DECLARATIONS.items() if rule.group != DECLARATIONS["players"].group
}

# The presets that the table offers, and whom each suits.
PRESET_NOTES = {
    "simple": "New? Start here",
    "standard": "The usual game",
    "tournament": "With fouls and dethroning",
    "all-in": "Most cards do something",
    "custom": "Switch any rule below",
}

# English title: (Japanese, in the game President)
TITLES = {
    "Tycoon": ("daifugō", "President"),
    "Rich": ("fugō", "Vice-President"),
    "Commoner": ("heimin", "Citizen"),
    "Poor": ("hinmin", "Vice-Scum"),
    "Pauper": ("daihinmin", "Scum"),
}


def tributes(rules: Rules) -> list[tuple[str, str, int]]:
    """The payer's title, the receiver's, and the number of cards; the largest tribute first."""
    state = fields_of(blank_row(rules))
    return [
        (rules.titles[-1 - place], title, count)
        for place, title in enumerate(rules.titles)
        if (count := int(tribute_due(state, place)))
    ]
