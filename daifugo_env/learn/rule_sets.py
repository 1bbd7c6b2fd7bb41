"""From the trainer's settings to the rules of each of its games."""

import random
from collections.abc import Callable, Mapping, Sequence
from itertools import cycle, islice
from typing import Any

from ..core.mixes import is_unseen, random_common_mix, random_mix
from ..core.rules import Rules

EVERYDAY = ("simple", "standard", "tournament", "all-in")
CUSTOM_MIXES = 96
MOST_DRAWS = 1000  # in search of one mix that the changes to the rules suit


def rule_sets(
    rules: Sequence[str | Rules], players: Sequence[int], changes: Mapping[str, Any], seed: int
) -> list[Rules]:
    """Return the rules of the games, in which each entry of `rules` and of `players` has an equal share.

    Args:
        rules: `Rules`, presets' names, "everyday", "custom" or "custom-v1".
        players: Table sizes. With none, each entry keeps its own, as `uecda` always does.
        changes: Fields of `Rules` that are set in every game.
        seed: Draws the custom mixes.
    """
    entries: list[str | Rules] = []
    for entry in rules:
        entries += EVERYDAY if entry == "everyday" else [entry]
    if not entries:
        raise ValueError("--rules needs at least one preset")
    # Each kind of mix has its own generator, so that neither shifts the other's draws.
    common_rng = random.Random(seed)
    all_rng = random.Random(f"custom-v1 {seed}")

    def rules_for(entry: str | Rules, size: int | None) -> Rules:
        sized = changes if size is None else {**changes, "players": size}
        if entry == "custom":
            return random_common_mix(common_rng).replace(**sized)
        if entry == "custom-v1":
            return _seen_mix(lambda: random_mix(all_rng, size), sized)
        given = entry if isinstance(entry, Rules) else _preset(entry)
        return given.replace(**(changes if given.uecda else sized))

    # Every entry comes once for each custom mix, so that a preset has as many games as all the mixes.
    sizes = islice(cycle(players or [None]), CUSTOM_MIXES)
    return [rules_for(entry, size) for size in sizes for entry in entries]


def _seen_mix(draw: Callable[[], Rules], changes: Mapping[str, Any]) -> Rules:
    """Draw until the changes leave a valid mix, and one that the benchmark does not hold out."""
    cause = "they make it a mix of the benchmark's unseen track"
    for _ in range(MOST_DRAWS):
        drawn = draw()
        try:
            mix = drawn.replace(**changes)
        except ValueError as error:
            cause = str(error)
            continue
        if not is_unseen(mix):
            return mix
    raise ValueError(f"custom-v1 has no mix that these flags of the rules suit: {cause}")


def _preset(name: str) -> Rules:
    try:
        return Rules.preset(name)
    except ValueError as error:
        # The error ends with the list of presets, to which the trainer's own names are added.
        raise ValueError(f"{error}, everyday, custom or custom-v1") from None
