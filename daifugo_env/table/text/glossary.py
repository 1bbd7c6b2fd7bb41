"""The names of the rules and titles, as a newcomer is told them."""

from ...core.rules import DECLARATIONS
from .language import mark

# Every field of `Rules` but those that are grouped with the number of players.
HOUSE_RULES = {
    field: rule for field, rule in DECLARATIONS.items() if rule.group != DECLARATIONS["players"].group
}
# The best-known rules come first.
_FIRST = [DECLARATIONS[field].group for field in ("revolution", "suit_lock", "dethroning")]
GROUPS = {
    group: [field for field, rule in HOUSE_RULES.items() if rule.group == group]
    for group in dict.fromkeys([*_FIRST, *(rule.group for rule in HOUSE_RULES.values())])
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
