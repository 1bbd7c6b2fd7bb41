"""What is announced over the table when a rule fires or a player leaves the round."""

from .glossary import HOUSE_RULES
from .language import mark, tr
from .scene import Scene
from .words import EXIT_NAMES, rule_name, tell

_HEADLINES = EXIT_NAMES | {"stalemate": mark("Stalemate"), "name": mark("Bomb")}
# These have no event of their own.
_RULE_OF_PHASE = {"give": "seven_give", "discard": "ten_discard", "bomb": "queen_bomber"}


def banner(scene: Scene) -> tuple[str, str] | None:
    """A headline and a line beneath it, if what has just happened deserves them."""
    event = scene.event
    if event is None:
        return None
    if event.kind in _HEADLINES:
        return tr("{name}!", name=tr(_HEADLINES[event.kind])), tell(event, scene.mentions)
    if event.kind == "suit_lock" and scene.rules.partial_lock:
        return tr("{name}!", name=rule_name(HOUSE_RULES["suit_lock"])), tr(
            "Each play must hold the locked suits"
        )
    rule = HOUSE_RULES.get(_RULE_OF_PHASE.get(scene.phase, "") if event.kind == "play" else event.kind)
    return (tr("{name}!", name=rule_name(rule)), tr(rule.banner)) if rule and rule.banner else None
