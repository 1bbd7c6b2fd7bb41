from ..glossary import HOUSE_RULES
from ..scene import Scene
from ..words import tell

_DETAILS = {
    "revolution": "The order turns over",
    "eight_cut": "The pile clears at once",
    "jack_back": "The order turns over until the pile clears",
    "suit_lock": "These suits only, until the pile clears",
    "spade_three": "The Joker is beaten",
    "five_skip": "One player is skipped for each 5",
    "nine_reverse": "Play changes direction",
}
_PICKS = {"give": ("seven_give", "given away"), "discard": ("ten_discard", "thrown away")}


def banner(scene: Scene) -> tuple[str, str] | None:
    """A headline and a line beneath it, if what has just happened deserves them."""
    event = scene.event
    if event is None:
        return None
    if event.kind in _DETAILS:
        return f"{HOUSE_RULES[event.kind].name}!", _DETAILS[event.kind]
    if event.kind == "play" and scene.phase in _PICKS:
        rule, fate = _PICKS[scene.phase]
        return f"{HOUSE_RULES[rule].name}!", f"As many cards may be {fate}"
    if event.kind in ("out", "foul", "dethroned", "stalemate"):
        return f"{event.kind.capitalize()}!", tell(event, scene.names)
    return None
