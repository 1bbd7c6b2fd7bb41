"""The names of the rules and titles, as a newcomer is told them."""

from ...core.rules import DECLARATIONS
from .language import mark

# Every field of `Rules` but those that are grouped with the number of players.
HOUSE_RULES = {
    field: rule for field, rule in DECLARATIONS.items() if rule.group != DECLARATIONS["players"].group
}
# The rules that most tables play.
_COMMON = (
    *("revolution", "eight_cut", "suit_lock", "straights", "spade_three", "jack_back"),
    *("dethroning", "forbidden_finish", "jokers"),
)


def _grouped() -> dict[str, list[str]]:
    """Return the house rules by heading: the common ones first, and then the others by their kinds."""
    rarer = [field for field in HOUSE_RULES if field not in _COMMON]
    groups = {mark("Common rules"): list(_COMMON)}
    # The kinds that the common rules are of come first.
    for field in (*_COMMON, *rarer):
        groups.setdefault(HOUSE_RULES[field].group, [])
    for field in rarer:
        groups[HOUSE_RULES[field].group].append(field)
    return groups


GROUPS = _grouped()

# The presets that the table offers, and whom each suits.
PRESET_NOTES = {
    "simple": mark("New? Start here"),
    "standard": mark("The usual game"),
    "tournament": mark("With fouls and dethroning"),
    "all-in": mark("Most cards do something"),
    "local": mark("With regional rules too"),
    "president": mark("The Western game"),
    "party": mark("President, with skips"),
    "custom": mark("Choose each rule"),
}

# For each English title: its Japanese name, and what the game President calls it.
TITLES = {
    "Tycoon": ("daifugō", mark("President")),
    "Rich": ("fugō", mark("Vice-President")),
    "Commoner": ("heimin", mark("Citizen")),
    "Poor": ("hinmin", mark("Vice-Scum")),
    "Pauper": ("daihinmin", mark("Scum")),
}
