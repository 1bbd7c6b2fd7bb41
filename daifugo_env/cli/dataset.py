"""The command `daifugo dataset`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Literal

from tyro.conf import Positional, arg

from ..datasets import save_dataset
from .flags import RuleFlags, parse


@dataclass(frozen=True)
class DatasetFlags:
    """Make a Minari dataset of saved games, or of new ones between bots, with an episode for each seat."""

    dataset: Annotated[Positional[str], arg(metavar="ID")]
    """The new dataset's id, such as daifugo/mine-v0. It goes in Minari's folder, which the variable
    MINARI_DATASETS_PATH can move."""
    rules: RuleFlags
    games: Annotated[Positional[tuple[Path, ...]], arg(metavar="[FILE ...]")] = ()
    """Saved games, matches of `daifugo play`, or folders of either. They keep their own rules."""
    bots: Annotated[tuple[str, ...], arg(metavar="BOT [BOT ...]")] = ()
    """Bots that play new matches: one for all seats, or one for each. A bot is a name, a .safetensors or
    .onnx file, or module:factory[@FILE]."""
    matches: int = 100
    """How many matches the bots play."""
    seed: int = 0
    """Fixes the bots' deals and their random choices."""
    only: Annotated[tuple[str, ...], arg(metavar="NAME [NAME ...]")] = ()
    """Keep only these players' episodes, such as You or hard."""
    history: int = 48
    """How many turns of history each observation has, or 0 for none."""
    skip_forced: bool = False
    """Leave out the moves that had no alternative."""
    reward: Literal["round", "match"] = "round"
    """Whether a reward is for the place in each round, or for the place in the match."""


def main(argv: list[str]) -> None:
    """Write the dataset that the flags describe, and say where it is."""
    flags = parse(DatasetFlags, argv, "dataset")
    rules = flags.rules.build()
    defaults = (RuleFlags(), DatasetFlags.matches, DatasetFlags.seed)
    given = (flags.rules, flags.matches, flags.seed)
    if not flags.bots and given != defaults:
        raise ValueError("the rules, --matches and --seed are for matches that --bots play")
    dataset = save_dataset(
        flags.dataset,
        flags.games,
        bots=flags.bots,
        rules=rules,
        matches=flags.matches,
        seed=flags.seed,
        only=flags.only,
        history=flags.history,
        skip_forced=flags.skip_forced,
        reward=flags.reward,
        progress=True,
    )
    storage = dataset.storage
    size = f"{dataset.total_episodes:,} episodes, {dataset.total_steps:,} steps, {storage.get_size()} MB"
    print(f"{size} in {storage.data_path.parent}\nOpen it with minari.load_dataset({dataset.id!r})")
