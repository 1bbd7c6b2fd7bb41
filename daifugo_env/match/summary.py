"""What follows from a set of rules, for whoever explains them."""

from ..core.rules import COMMON_RULES, DECLARATIONS, DEFAULTS, PRESETS, Rules
from ..engine.state import blank_row, fields_of
from ..engine.tribute import tribute_due


def in_force(rules: Rules, field: str) -> bool:
    """Return whether this house rule makes the game differ from the basic one."""
    rule = DECLARATIONS[field]
    basic = DEFAULTS[field] if field not in COMMON_RULES else 0  # the basic game has 13 ranks, and tribute
    return getattr(rules, field) != basic and (not rule.needs or getattr(rules, rule.needs))


def deck_ranks(rules: Rules) -> list[int]:
    """Return the deck's ranks from weak to strong, without the Joker."""
    return sorted({card.rank for card in rules.deck if not card.is_joker})


def tributes(rules: Rules) -> list[tuple[str, str, int]]:
    """Return each tribute as the payer's title, the receiver's title and the number of cards.

    The largest tribute comes first.
    """
    state = fields_of(blank_row(rules))
    due = []
    for place, title in enumerate(rules.titles):
        count = int(tribute_due(state, place))
        if count:
            due.append((rules.titles[-1 - place], title, count))
    return due


def in_brief(rules: Rules) -> str:
    """Describe the rules in one line: the nearest preset, how they differ from it, and the players."""

    def changes(preset: str) -> list[str]:
        fields = (field for field in DECLARATIONS if field not in ("players", "rounds"))
        values = {field: getattr(rules, field) for field in fields}
        usual = PRESETS[preset]
        return [_change(field, value) for field, value in values.items() if value != getattr(usual, field)]

    nearest = min(PRESETS, key=lambda preset: len(changes(preset)))
    return f"{nearest} rules {', '.join(changes(nearest))}".rstrip() + f", {rules.players} players"


def _change(field: str, value: int) -> str:
    if isinstance(value, bool):
        return f"with {field}" if value else f"without {field}"
    return f"with {field}={value}"
