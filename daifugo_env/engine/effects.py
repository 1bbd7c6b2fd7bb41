"""What a move can bring about, one bit each."""

_FIRED_BY: dict[int, str] = {}


def _effect(rule: str = "") -> int:
    """Return the next free bit, and note the field of `Rules` that fires it, if one does."""
    bit = 1 << len(_FIRED_BY)
    _FIRED_BY[bit] = rule
    return bit


# Move features show these by their places, so a new one goes last.
REVOLUTION = _effect("revolution")
EIGHT_CUT = _effect("eight_cut")
JACK_BACK = _effect("jack_back")
SUIT_LOCK = _effect("suit_lock")
SPADE_THREE_COUNTER = _effect("spade_three")
FIVE_SKIP = _effect("five_skip")
NINE_REVERSE = _effect("nine_reverse")
SEVEN_GIVE = _effect("seven_give")
TEN_DISCARD = _effect("ten_discard")
WENT_OUT = _effect()
FOULED = _effect()
DETHRONED = _effect()
CLEARED = _effect()
STALEMATE = _effect()
ROUND_OVER = _effect()
MATCH_OVER = _effect()
EQUAL_SKIP = _effect("equal_skip")
NUMBER_LOCK = _effect("number_lock")
TWO_CUT = _effect("two_cut")
NINE_CUT = _effect("nine_cut")
SIX_CUT = _effect("six_cut")
SANDSTORM = _effect("sandstorm")
COUP = _effect("coup")
QUEEN_BOMBER = _effect("queen_bomber")
GEKOKUJO = _effect("gekokujo")

FIRST_OUT = 1 << 56  # shifted by a seat: that seat went out
CUTS = EIGHT_CUT | SPADE_THREE_COUNTER | TWO_CUT | NINE_CUT | SIX_CUT | SANDSTORM
LOCKS = SUIT_LOCK | NUMBER_LOCK
RULE_EFFECTS = {bit: rule for bit, rule in _FIRED_BY.items() if rule}  # each with its field of `Rules`
