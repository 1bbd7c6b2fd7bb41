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
    """Write a Minari dataset with an episode for each seat of each match.

    It goes in `~/.minari/datasets`, or under `MINARI_DATASETS_PATH`. It needs the `dataset` extra.

    Args:
        dataset_id: A name and a version, such as "daifugo/mine-v0". It must be new.
        games: Saved games, the table's matches, folders of either, or `Game`s.
        bots: Agents that play new matches: one for all seats, or one for each. Each is anything that the
            arena seats.
        rules: The rules of the bots' matches, as a `Rules` or a preset's name.
        matches: How many matches the bots play.
        seed: Fixes their deals and their random choices.
        only: The names of the players whose episodes are kept. By default, all are kept.
        history: How many turns of history each observation has. None or 0 asks for none.
        skip_forced: Whether to leave out the moves that had no alternative.
        reward: "round" or "match", as in `env`.
        progress: Whether to show a bar on standard error.

    Returns:
        The new `minari.MinariDataset`. An episode of T steps has T actions and rewards, and T + 1
        observations: `observation` as [T + 1, 413], and `history` as [T + 1, history, 8].

    Raises:
        ValueError: If an argument cannot be used, a bot fails, or there is no move to keep.
        BadFileError: If a saved game is damaged.
        FileExistsError: If there is a dataset with this id already.
        ImportError: If the `dataset` extra is not installed.

    Example:
        Two matches of four seats give eight episodes. Here they go in a temporary folder.

        >>> import os, tempfile
        >>> from unittest.mock import patch
        >>> with tempfile.TemporaryDirectory() as folder, patch.dict(os.environ, MINARI_DATASETS_PATH=folder):
        ...     dataset = save_dataset("daifugo/script-v0", bots="heuristic-v0", matches=2)
        ...     print(dataset.total_episodes)
        8
    """
    for module in ("minari", "h5py", "PIL"):
        require(module, "dataset")
    from .storage import free_folder, write_dataset

    free_folder(dataset_id)  # so that a bad id is refused before any match is played
    rules = as_rules(rules)
    matches = as_count(matches, "matches")
    seed = as_seed(seed)
    entrants = entrants_by_seat(bots, rules)
    if isinstance(games, str) or not isinstance(games, Iterable):
        games = [games]
    saved = distinct_matches(games)

    played: Iterable[Played] = (saved_match(each.source) for each in saved)
    all_rules = {each.rules for each in saved}
    count = len(saved)
    if entrants:
        played = chain(played, bot_matches(entrants, rules, matches, seed))
        all_rules.add(rules)
        count += matches
    if not count:
        raise ValueError("a dataset needs saved games, or bots to play some")
    players = {entrant.name for entrant in entrants}
    for match in saved:
        players.update(match.players)
    kept = _kept_players(only, players)

    widest = max(all_rules, key=lambda each: each.num_actions)
    options = {"version": VERSION, "history": as_history(history), "reward": reward}
    arguments = widest.to_dict() | options | {"skip_forced": as_switch(skip_forced, "skip_forced")}
    spec = replace(gymnasium.spec(f"Daifugo-v{VERSION}"), kwargs=arguments)
    single = gymnasium.make(spec, opponents="random")  # only for its spaces
    metadata = {
        "description": "Daifugo, with an episode for each seat of each match",
        **DATASET.header,
        "daifugo_env": __version__,
        "bots": [asdict(each.identity) for each in entrants],
    }
    with Progress(console=Console(stderr=True), disable=not progress, redirect_stdout=False) as bar:
        played = bar.track(played, count, description="Matches")
        episodes = _episodes(played, kept, skip_forced, options | {"num_actions": widest.num_actions})
        shared_spec = spec if len(all_rules) == 1 else None  # Mixed rules have no one environment.
        return write_dataset(dataset_id, episodes, single, shared_spec, metadata)


def _kept_players(only: str | Iterable[str], players: set[str]) -> set[str]:
    """Return the players that `only` names, in any case of letters, or all of them if it names none."""
    names = [only] if isinstance(only, str) else only
    kept = set()
    for wanted in names:
        found = {name for name in players if name.casefold() == str(wanted).casefold()}
        if not found:
            raise ValueError(
                f"{wanted!r} played in none of these matches; choose from {', '.join(sorted(players))}"
            )
        kept |= found
    return kept or players


def _episodes(
    matches: Iterable[Played], kept: set[str], skip_forced: bool, options: dict[str, Any]
) -> Iterator[tuple[Episode, dict[str, Any]]]:
    """Yield each episode of the kept players, with its metadata.

    The metadata holds no seed, since the other hands could be worked out from one.
    """
    env_for = lru_cache(maxsize=16)(partial(env, **options))
    for number, match in enumerate(matches):
        rules = match.game.rules
        about = {"match": number, "source": match.source, "rules": json.dumps(rules.to_dict())}
        for seat, player in enumerate(match.players):
            if player not in kept:
                continue
            episode = episode_of(env_for(rules), match.game, seat, skip_forced)
            if episode:
                yield episode, about | {"seat": seat, "player": player, "players": json.dumps(match.players)}
