"""Score logs of the UECda server, less the luck of the deals: `python -m scripts.figures.uecda_score LOG`."""

from collections.abc import Iterable, Iterator
from pathlib import Path

import numpy as np
import tyro

from daifugo_env import BatchEnv, Game
from daifugo_env.arena import Estimate
from daifugo_env.arena.estimates import Samples
from daifugo_env.bots import weights_files
from daifugo_env.bots.networks.files import read_network
from daifugo_env.cli import run_politely
from daifugo_env.uecda import read_log
from daifugo_env.uecda.log import RULES
from scripts.figures.intervals import student

from .markdown import heading, line

MULTIPLE = 2.8  # above 1, since titles carry a deal's luck into later games
FRESH_DEALS = 16  # for each game; their noise adds a sixteenth to the variance of its luck
POINTS_A_REWARD = 2

Block = list[tuple[Samples, Samples]]  # for each game between resets of the titles: points and luck, by name


def main(logs: list[Path], /, player: str | None = None, multiple: float = MULTIPLE, seed: int = 0) -> None:
    """Print each player's points a game, with 95% intervals over the blocks between resets of the titles.

    Args:
        logs: The pieces of one measurement, with the same players.
        player: Also print this player's points minus each other's.
        multiple: The multiple of the luck that is taken out. Fix it before the run.
        seed: For the fresh deals.
    """
    if not logs:
        raise ValueError("name at least one log")
    names = sorted(read_log(logs[0])[0].names)
    if player is not None and player not in names:
        raise ValueError(f"the log has no player {player!r}; choose from {', '.join(names)}")
    critic = Critic(seed)
    blocks = [np.array(block) for log in logs for block in blocks_of(log, names, critic)]
    if not blocks:
        raise ValueError("no game was finished")
    games = np.array([len(block) for block in blocks])
    points, luck = np.stack([block.sum(axis=0) for block in blocks], axis=1)  # each [block, name]
    print(f"Games: {games.sum():,}. Blocks: {len(blocks):,}.\n")
    print(heading(["Player"], ["Points a game", "Less the luck", "Worst block"]))

    def print_row(label: str, weights: Samples, style: str) -> None:
        """Print the figures of a weighted sum of the players."""
        raw = points @ weights
        adjusted = (points - multiple * luck) @ weights
        figures = [mean_a_game(raw, games), mean_a_game(adjusted, games), min(raw / games)]
        print(line([label, *(format(figure, style) for figure in figures)]))

    alone = dict(zip(names, np.eye(len(names)), strict=True))
    for name in names:
        print_row(name, alone[name], ".2f")
    if player:
        for name in names:
            if name != player:
                print_row(f"{player} minus {name}", alone[player] - alone[name], "+.2f")


class Critic:
    """Judges the luck of a deal, by `selfplay-v0`'s critic for UECda's rules."""

    def __init__(self, seed: int) -> None:
        self.network = read_network(weights_files("selfplay-v0")[-1])
        self.rng = np.random.default_rng(seed)
        self.batch = BatchEnv(RULES, 1 + FRESH_DEALS, seed=0)

    def luck(self, game: Game) -> Samples:
        """Return each seat's value of the deal in points, less fresh deals'. Its mean is 0, whoever plays."""
        start = game.at(0)
        record = start.to_dict()
        hands = [hand.split() for hand in record["rounds"][0]["hands"]]
        previous = record["opening"]["previous"]
        deck = np.concatenate(hands)
        ends = np.cumsum([len(hand) for hand in hands[:-1]])
        deals = (np.split(self.rng.permutation(deck), ends) for _ in range(FRESH_DEALS))
        fresh = [Game.from_hands(RULES, deal, previous=previous, exchange=bool(previous)) for deal in deals]
        step = self.batch.reset(games=[start, *fresh])
        # The critic gives the seats from the mover on.
        from_mover = (np.arange(RULES.players) - step.seat[:, None]) % RULES.players
        values = POINTS_A_REWARD * np.take_along_axis(self.network.values(step), from_mover, axis=1)
        return values[0] - values[1:].mean(axis=0)


def blocks_of(log: Path, names: list[str], critic: Critic) -> Iterator[Block]:
    """Yield a log's finished games, in blocks that each begin where the titles were reset."""
    block: Block = []
    for logged in read_log(log):
        if programs(logged.names) != programs(names):
            raise ValueError(f"{log} has other players than {', '.join(names)}")
        game = logged.game()
        seats = np.argsort(logged.names)  # in the order of `names`
        if block and not logged.has_titles:
            yield block
            block = []
        if game.turn is None:
            block.append((np.array(game.scores)[seats], critic.luck(game)[seats]))
    if block:
        yield block


def programs(names: Iterable[str]) -> list[str]:
    """Return the names without the numbers of namesakes, who may connect in another order in each piece."""
    return [name.partition(" #")[0] for name in sorted(names)]


def mean_a_game(totals: Samples, games: Samples) -> Estimate:
    """Return the mean for a game, from each block's total. A block that was cut short weighs less."""
    mean = totals.sum() / games.sum()
    return student(mean + (totals - mean * games) / games.mean())


if __name__ == "__main__":
    raise SystemExit(run_politely("uecda_score", lambda: tyro.cli(main)))
