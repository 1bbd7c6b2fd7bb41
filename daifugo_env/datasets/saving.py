"""From matches to a dataset, one episode at a time."""

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import asdict, replace
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import gymnasium
from rich.console import Console
from rich.progress import Progress

from .. import __version__
from .._support.arguments import VERSION, as_count, as_switch
from .._support.errors import require
from .._support.files import StrPath
from .._support.seeds import as_seed
from ..core.rules import Rules, as_rules
from ..encoding.history import as_history
from ..envs import env
from ..formats import DATASET
from ..match.game import Game
from ..runners.seating import Player
from .episodes import Episode, episode_of
from .sources import Played, bot_matches, distinct_matches, entrants_by_seat, saved_match


def save_dataset(
    dataset_id: str,
    games: StrPath | Game | Iterable[StrPath | Game] = (),
    *,
    bots: Player | Sequence[Player] = (),
    rules: Rules | str = "standard",
    matches: int = 100,
    seed: int = 0,
    only: str | Iterable[str] = (),
    history: int | None = 48,
    skip_forced: bool = False,
    reward: str = "round",
    progress: bool = False,
) -> Any:
    """Write a `minari.MinariDataset` with an episode for each seat of each match, and return it.

    Args:
        dataset_id: Such as "daifugo/mine-v0". It must be new.
        games: Saved games, the table's matches, folders of either, or `Game`s.
        bots: One for all seats, or one for each: anything that the arena seats. They play new matches.
        rules: Of the bots' matches.
        matches: How many the bots play.
        seed: Fixes their deals and their random choices.
        only: The names of the players to keep. By default, all.
        history: The turns in each observation's history, if any.
        skip_forced: Whether to leave out the moves that had no alternative.
        reward: "round" or "match", as in `env`.
        progress: Whether to show a bar on standard error.
    """
    for module in ("minari", "h5py", "PIL"):
        require(module, "dataset")
    from .storage import free_folder, write_dataset

    free_folder(dataset_id)
    rules, matches, seed = as_rules(rules), as_count(matches, "matches"), as_seed(seed)
    entrants = entrants_by_seat(bots, rules)
    saved = distinct_matches([games] if isinstance(games, str) or not isinstance(games, Iterable) else games)
    played: Iterable[Played] = (saved_match(each.source) for each in saved)
    all_rules, count = {each.rules for each in saved}, len(saved)
    if entrants:
        played = chain(played, bot_matches(entrants, rules, matches, seed))
        all_rules, count = all_rules | {rules}, count + matches
    if not count:
        raise ValueError("a dataset needs saved games, or bots to play some")
    kept = _kept_players(only, {each.name for each in entrants}.union(*(each.players for each in saved)))

    widest = max(all_rules, key=lambda each: each.num_actions)
    options = {"version": VERSION, "history": as_history(history), "reward": reward}
    arguments = widest.to_dict() | options | {"skip_forced": as_switch(skip_forced, "skip_forced")}
    spec = replace(gymnasium.spec(f"Daifugo-v{VERSION}"), kwargs=arguments)
    single = gymnasium.make(spec, opponents="random")
    metadata = {
        "description": "Daifugo, with an episode for each seat of each match",
        **DATASET.header,
        "daifugo_env": __version__,
        "bots": [asdict(each.identity) for each in entrants],
    }
    with Progress(console=Console(stderr=True), disable=not progress, redirect_stdout=False) as bar:
        played = bar.track(played, count, description="Matches")
        episodes = _episodes(played, kept, skip_forced, options | {"num_actions": widest.num_actions})
        return write_dataset(dataset_id, episodes, single, spec if len(all_rules) == 1 else None, metadata)


def _kept_players(only: str | Iterable[str], players: set[str]) -> set[str]:
    kept = set()
    for wanted in [only] if isinstance(only, str) else only:
        if not (found := {name for name in players if name.casefold() == str(wanted).casefold()}):
            raise ValueError(
                f"{wanted!r} played in none of these matches; choose from {', '.join(sorted(players))}"
            )
        kept |= found
    return kept or players


def _episodes(
    matches: Iterable[Played], kept: set[str], skip_forced: bool, options: dict[str, Any]
) -> Iterator[tuple[Episode, dict[str, Any]]]:
    """With their metadata. It holds no seed, from which the other hands could be worked out."""
    env_for = lru_cache(maxsize=16)(partial(env, **options))
    for number, match in enumerate(matches):
        rules = match.game.rules
        about = {"match": number, "source": match.source, "rules": json.dumps(rules.to_dict())}
        for seat, player in enumerate(match.players):
            if player not in kept:
                continue
            if episode := episode_of(env_for(rules), match.game, seat, skip_forced):
                yield episode, about | {"seat": seat, "player": player, "players": json.dumps(match.players)}
