"""Measures what the pins hold, through each release's public names alone. See README.md."""

import contextlib
import hashlib
import importlib
import inspect
import io
import json
import os
import random
import re
import runpy
import subprocess
import sys
from dataclasses import asdict
from pathlib import Path
from unittest import mock

import gymnasium
import numpy as np

import daifugo_env as package
from daifugo_env import BatchEnv, Game, Rules, env, load_bot
from daifugo_env.arena import arena
from daifugo_env.bots import BatchBot

POSITIONS_A_TABLE = 48
RELEASED_SIZE = 413  # of the observation
GYMNASIUM_ID = "daifugo_env:Daifugo-v1"


def presets(*names):
    return {name: Rules.preset(name, rounds=3) for name in names}


FIRST_TABLES = presets("simple", "standard", "tournament", "all-in", "uecda") | {
    "two Jokers": Rules.preset("all-in", rounds=3, players=3, jokers=2, straight_revolution=4),
    "no Joker": Rules.preset("all-in", rounds=3, players=5, jokers=0, diamond_three_leads=True),
}
TABLES = FIRST_TABLES | presets("president", "party", "local", "mini")
# By release: the bots that it added, and the tables at which they are pinned.
BOTS = {
    "0.1.0": (["heuristic-v0", "selfplay-v0", "normal-v0"], FIRST_TABLES),
    "0.2.0": (
        [f"{name}-v1" for name in ("selfplay", "easy", "normal", "hard", "expert")],
        presets("president", "party", "local", "mini", "standard", "uecda"),
    ),
    "0.4.0": (["selfplay-v2"], TABLES),
}
# By release, likewise: its public modules and its commands.
MODULES = {
    "0.2.0": [
        *("", ".arena", ".bots", ".bots.modules", ".datasets", ".envs", ".envs.sb3"),
        *(".learn", ".spiel", ".table", ".uecda"),
    ],
    "0.3.0": [".puzzles", ".text"],
    "0.4.0": [".report"],
}
COMMANDS = {
    "0.2.0": [
        *(f"daifugo_env {name}" for name in ("play", "replay", "review", "uecda", "dataset", "train")),
        *(f"daifugo_env {name}" for name in ("arena", "compare", "round-robin", "benchmark", "exploit")),
        *(f"training.{name}" for name in ("imitate", "distil", "dmc", "average")),
        *(f"training.examples.{name}_ppo" for name in ("maskable", "tianshou", "torchrl")),
    ],
    "0.3.0": [
        "daifugo_env puzzles",
        *(
            f"training.examples.{name}"
            for name in ("selfplay_ppo", "selfplay_jax", "league", "search", "grpo")
        ),
    ],
    "0.4.0": [
        *(f"daifugo_env {name}" for name in ("combine-runs", "compare-results", "enter", "report")),
        *(f"training.examples.{name}" for name in ("clone", "spiel_cfr", "spiel_ismcts")),
        "training.widen",
    ],
}


def so_far(by_release):
    """Of this release and the earlier ones."""
    return [each for release, added in by_release.items() if release <= package.__version__ for each in added]


def digest(arrays):
    total = hashlib.sha256()
    for array in map(np.asarray, arrays):
        total.update(f"{array.dtype.kind}{array.itemsize}{array.shape}".encode() + array.tobytes())
    return total.hexdigest()[:16]


def as_released(numbers):
    """Take from numbers that begin with an observation what later rules have added to it, which must be 0."""
    added = np.s_[RELEASED_SIZE : package.observation_size(1)]
    assert not numbers[..., added].any()
    return np.delete(numbers, added, axis=-1)


def any_legal(mask, rng):
    legal = np.flatnonzero(mask)
    return int(legal[int(rng.random() * len(legal))])


class Arbitrary(BatchBot):
    """No randomness and no rounding."""

    def score(self, decisions):
        return decisions.legal * 7919 % 101


def aec_arrays(rules):
    rng = random.Random(0)
    for reward in ("round", "match"):
        aec = env(rules, reward=reward, version=1)
        for seed in (1, None):
            aec.reset(seed=seed)
            for agent in aec.agent_iter():
                seen, *outcome, info = aec.last()
                yield from (aec.possible_agents.index(agent), *outcome, list(aec.rewards.values()))
                yield from (info["place"], info["score"])
                for each in map(aec.observe, aec.agents):
                    each = each | {"observation": as_released(each["observation"])}
                    yield from (each[part] for part in sorted(seen))
                aec.step(None if outcome[1] else any_legal(seen["action_mask"], rng))


def flat_arrays(rules):
    rng, aec = random.Random(0), env(rules, version=1, flat=True, history=4)
    aec.reset(seed=1)
    for _ in aec.agent_iter(100):
        seen, _, over, _, info = aec.last()
        state = aec.state()[654:]  # the features are compared less exactly
        yield from (as_released(seen), info["action_mask"], as_released(state))
        aec.step(None if over else any_legal(info["action_mask"], rng))


def one_seat_arrays(rules):
    rng = random.Random(0)
    for opponents, skip_forced in (("heuristic-v0", True), (Arbitrary(), False)):
        single = gymnasium.make(GYMNASIUM_ID, rules=rules, opponents=opponents, skip_forced=skip_forced)
        for seed in (2, None):
            (seen, info), over = single.reset(seed=seed), False
            while not over:
                yield from (as_released(seen), info["action_mask"])
                seen, reward, over, cut, info = single.step(any_legal(info["action_mask"], rng))
                yield as_released(seen)
                yield from (info["action_mask"], info["place"], info["score"], reward, over, cut)


def vector_arrays(rules):
    rng = random.Random(0)
    for opponents, skip_forced in (("heuristic-v0", True), (Arbitrary(), False)):
        many = gymnasium.make_vec(GYMNASIUM_ID, 4, rules=rules, opponents=opponents, skip_forced=skip_forced)
        seen, info = many.reset(seed=3)
        yield as_released(seen)
        for _ in range(150):
            seen, *outcome, info = many.step([any_legal(mask, rng) for mask in info["action_mask"]])
            yield from (as_released(seen), *outcome, info["action_mask"], info["place"], info["score"])


def batch_steps(rules, games, count, **options):
    batch, rng = BatchEnv(rules, games, seed=4, version=1, **options), random.Random(0)
    step = batch.reset()
    for _ in range(count):
        yield step
        step = batch.step([any_legal(mask, rng) for mask in step.action_mask])


def batch_arrays(rules):
    for options in ({}, {"skip_forced": True, "reward": "match"}):
        for step in batch_steps(rules, 8, 400, **options):
            yield from (as_released(step.observation), step.action_mask, step.legal, step.offsets)
            yield from (step.seat, step.rewards, step.done)
    yield from (step.history for step in batch_steps(rules, 8, 400, history=16))


def arena_arrays(rules):
    for bot, opponent in (("heuristic-v0", Arbitrary()), (Arbitrary(), "heuristic-v0")):
        yield arena(bot, opponent, rules, matches=2 * rules.players, seed=5).places


def menu_arrays(rules):
    """With few slots, so that moves give way. The features are compared less exactly, as the batch's."""
    rng, aec = random.Random(0), env(rules, menu=4)
    aec.reset(seed=1)
    for _ in aec.agent_iter(100):
        seen, _, over, _, info = aec.last()
        yield from (seen["action_mask"], info["menu"], info["left_out"], info["round_done"])
        aec.step(None if over else any_legal(seen["action_mask"], rng))
    for step in batch_steps(rules, 8, 100):
        yield from (step.menu(4).actions, step.menu(4).left_out)


def memory_arrays(rules):
    for step in batch_steps(rules, 8, 400, history=16, across_rounds=True):
        yield from (step.history, step.round_done)


def pool_arrays(rules):
    """Yield the observations of games against a pool, on two threads, and who was drawn for each seat."""
    rng, pool = random.Random(0), {"heuristic-v0": 2, Arbitrary(): 1}
    many = gymnasium.make_vec(GYMNASIUM_ID, 4, rules=rules, opponents=pool, threads=2)
    seen, info = many.reset(seed=3)
    for _ in range(150):
        yield from (as_released(seen), info["opponent_ids"])
        seen, *_, info = many.step([any_legal(mask, rng) for mask in info["action_mask"]])


PATHS = {
    "0.2.0": {
        "aec": aec_arrays,
        "flat": flat_arrays,
        "one seat": one_seat_arrays,
        "vector": vector_arrays,
        "batch": batch_arrays,
        "arena": arena_arrays,
    },
    "0.3.0": {"menu": menu_arrays, "across rounds": memory_arrays},
    "0.4.0": {"pool": pool_arrays},
}


def features(rules):
    steps = list(batch_steps(rules, 2, 150, skip_forced=True))
    return {
        name: np.concatenate([getattr(step, name) for step in steps]) for name in ("move_features", "state")
    }


def natural_game(rules, seed):
    """Mostly sensible play, so that the positions are those that bots meet."""
    game, rng, bot = Game(rules, seed), random.Random(seed), load_bot("heuristic-v0")
    while game.turn is not None:
        game.play(rng.choice(game.legal_moves()) if rng.random() < 0.15 else bot.act(game.view(game.turn)))
    return [move.action for move in game.moves]


def views(rules, seed, actions):
    """Positions with a choice, spread over the match, with the first of each phase among them."""
    game, found = Game(rules, seed), []
    for action in actions:
        if len(game.legal_moves()) > 1:
            found.append(game.view(game.turn))
        game.play(action)
    firsts = {view.phase: index for index, view in reversed(list(enumerate(found)))}
    spread = np.linspace(0, len(found) - 1, POSITIONS_A_TABLE).astype(int).tolist()
    return [found[index] for index in sorted({*spread, *firsts.values()})]


def moves_of(name, positions):
    return [load_bot(name, seed).act(view).action for seed, view in enumerate(positions)]


def tied_moves(name, positions):
    bot, tied = load_bot(name), [{move} for move in moves_of(name, positions)]
    if isinstance(bot, BatchBot):
        for moves, decision in zip(tied, (view.decision() for view in positions), strict=True):
            scores = bot.score(decision)
            moves.update(decision.legal[scores >= scores.max() - 1e-4].tolist())
    return [" ".join(map(str, sorted(moves))) for moves in tied]


def arguments(value):
    """Each as [name, kind, default]; None for what takes none, or Python's own."""
    try:
        parameters = inspect.signature(value).parameters.values()
    except (TypeError, ValueError):
        return None
    return [
        [each.name, each.kind.name, None if each.default is each.empty else repr(each.default)]
        for each in parameters
    ]


def members(kind):
    """The public attributes that a class has from this package."""
    ours = [base for base in kind.__mro__ if base.__module__.startswith("daifugo_env")]
    names = {name for base in ours for name in [*vars(base), *inspect.get_annotations(base)]}
    return sorted(name for name in names if not name.startswith("_"))


def public_names():
    found = {}
    for module in (importlib.import_module(f"daifugo_env{name}") for name in so_far(MODULES)):
        for name in module.__all__:
            value = getattr(module, name)
            found[f"{module.__name__}:{name}"] = arguments(value)
            for member in members(value) if isinstance(value, type) else ():
                found[f"{module.__name__}:{name}.{member}"] = arguments(getattr(value, member, None))
    return found


def constants():
    layouts = {"observation_slices": package.observation_slices(1), "move_slices": package.move_slices(1)}
    slices = {
        name: {field: [part.start, part.stop] for field, part in layout.items()}
        for name, layout in layouts.items()
    }
    moves = hashlib.sha256("\n".join(str(package.Move(action)) for action in range(8397)).encode())
    named = {name: asdict(Rules.preset(name)) for name in TABLES if " " not in name}
    return slices | {"presets": named, "moves": moves.hexdigest()}


def flags(command):
    """Each flag that --help lists, with its default."""
    module, *words = command.split()
    with (
        mock.patch.object(sys, "argv", [module, *words, "--help"]),
        contextlib.redirect_stdout(io.TextIOWrapper(io.BytesIO(), "utf-8")) as shown,
        contextlib.suppress(SystemExit),
    ):
        runpy.run_module(module, run_name="__main__")
    shown.seek(0)
    text = re.sub(r"\x1b\[[\d;]*m", "", shown.read()).partition("╭")[2]
    found = {}
    for entry in re.split(r"^│ (?=\S)", text, flags=re.MULTILINE):
        if entry.startswith("-"):
            words = " ".join(re.sub("[│╭╮╰╯─]", " ", entry).split())
            default = re.search(r"\(default: (.*?)\)", words)
            names = re.findall(r"(?:^|, )(--?[\w-]+)", entry.splitlines()[0].split("  ")[0])
            found |= dict.fromkeys(names, default and default[1])
    assert "--help" in found
    return found


def bots(games):
    names, tables = BOTS[package.__version__]
    return {
        table: {name: tied_moves(name, views(rules, seed, games[table])) for name in names}
        for seed, (table, rules) in enumerate(tables.items())
    }


def write(path, data):
    """A line for each entry of the second level."""
    parts = (
        f' "{key}": {{\n'
        + ",\n".join(f'  "{name}": {json.dumps(value)}' for name, value in part.items())
        + "\n }"
        for key, part in data.items()
    )
    path.write_text("{\n" + ",\n".join(parts) + "\n}\n")


def write_environments(out):
    paths = PATHS[package.__version__].items()
    digests = {path: {table: digest(make(rules)) for table, rules in TABLES.items()} for path, make in paths}
    write(out / "environments.json", digests)


def write_features(out):
    arrays = {f"{table} {name}": array for table in TABLES for name, array in features(TABLES[table]).items()}
    np.savez_compressed(out / "features.npz", **arrays)


def puzzle_digests():
    puzzles = importlib.import_module("daifugo_env.puzzles")
    return {name: puzzles.load_puzzles(name).digest for name in ("standard", "house")}


def write_puzzles(out):
    write(out / "puzzles.json", {"digests": puzzle_digests()})


def write_interface(out):
    """Pin the names that the docs show, and the members that they show after a dot or by themselves."""
    checkout = Path(package.__file__).parents[1]
    pages = [checkout / "README.md", *checkout.glob("docs/*.md")]
    code = " ".join(re.findall(r"```.*?```|`[^`]+`", "".join(page.read_text() for page in pages), re.DOTALL))
    words, members = set(re.findall(r"\w+", code)), set(re.findall(r"[.`](\w+)", code))
    # From 0.4.0 on, the docs have a reference that shows every public name.
    has_reference = package.__version__ >= "0.4.0"

    def is_shown(name):
        owner, dot, member = name.partition(":")[2].partition(".")
        return (has_reference or owner in words) and (not dot or member in members)

    names = {name: value for name, value in public_names().items() if is_shown(name)}
    commands = {command: flags(command) for command in so_far(COMMANDS)}
    write(out / "interface.json", {"names": names, "constants": constants(), "flags": commands})


def write_bots(out):
    tables = BOTS[package.__version__][1]
    games = {table: natural_game(rules, seed) for seed, (table, rules) in enumerate(tables.items())}
    moves = bots(games)
    for kernel in ("Sandybridge", "Haswell"):
        again = subprocess.check_output(
            [sys.executable, __file__],
            input=json.dumps(games).encode(),
            env=os.environ
            | {"OPENBLAS_CORETYPE": kernel, "NUMBA_CPU_NAME": kernel.lower(), "NUMBA_CPU_FEATURES": ""},
        )
        for table, by_bot in json.loads(again).items():
            for name, others in by_bot.items():
                pairs = zip(moves[table][name], others, strict=True)
                moves[table][name] = [" ".join(sorted({*a.split(), *b.split()})) for a, b in pairs]
    write(out / "bots.json", {table: {"game": games[table]} | moves[table] for table in games})


if __name__ == "__main__":
    if sys.argv[1:]:
        folder, *parts = sys.argv[1:]
        for part in parts:
            globals()[f"write_{part}"](Path(folder))
    else:
        print(json.dumps(bots(json.load(sys.stdin))))
