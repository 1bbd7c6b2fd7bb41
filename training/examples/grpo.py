"""Teach a language model the form of a reply, and then better moves by GRPO.

Run `python -m training.examples.grpo`. The model is scored on held-out puzzles before and after each stage.
"""

import math
import os
import random
import sys
from collections.abc import Sequence
from pathlib import Path
from statistics import NormalDist

import torch
import tyro

from daifugo_env import IllegalMoveError
from daifugo_env.puzzles import (
    Puzzle,
    PuzzleComparison,
    PuzzleScore,
    PuzzleSet,
    load_puzzles,
    save_json,
    score_puzzles,
)
from daifugo_env.text import TextBot, prompt, read_reply

from .language_model import Messages

ILLEGAL = 0.5  # how many points an illegal reply gets below the worst legal move
REPLIES_SHOWN = 4  # for one puzzle of the supervised stage, at most


def reward(puzzle: Puzzle, reply: str) -> float:
    """Return the points of the reply's move. A reply with no legal move gets less than any move does."""
    try:
        return puzzle.points[read_reply(reply, puzzle.view)]
    except IllegalMoveError:
        return min(puzzle.points.values()) - ILLEGAL


def split(puzzles: Sequence[Puzzle], held_out: float) -> tuple[int, list[Puzzle]]:
    """Return how many of the first puzzles are kept for scoring, and the puzzles to train on.

    Small rules repeat their positions, so a puzzle with the hand and the pile of a held-out one is left out.
    So is one whose moves are all as good as the best, since it has no choice to teach.

    Raises:
        ValueError: If `held_out` is no share, or leaves no puzzle to train on.
    """
    if not 0 < held_out < 1:
        raise ValueError(f"--held-out is a share between 0 and 1, not {held_out}")
    scored = max(round(held_out * len(puzzles)), 1)
    kept_back = {(each.view.hand, each.view.pile) for each in puzzles[:scored]}
    unseen = [each for each in puzzles[scored:] if (each.view.hand, each.view.pile) not in kept_back]
    lessons = [each for each in unseen if not all(map(each.is_best, each.points))]
    if not lessons:
        raise ValueError("there is no puzzle left to train on; make more, or lower --held-out")
    return scored, lessons


def example_of(puzzle: Puzzle, rng: random.Random) -> tuple[Messages, list[str]]:
    """Return a prompt and some legal replies. They are drawn at random, so they teach the form alone."""
    moves = puzzle.view.legal_moves()
    shown = rng.sample(moves, min(len(moves), REPLIES_SHOWN))
    return prompt(puzzle.view, puzzle=True), [f"<answer>{move}</answer>" for move in shown]


def wilson_interval(hits: int, count: int) -> tuple[float, float]:
    """Return the ends of the 95% interval of a share."""
    z = NormalDist().inv_cdf(0.975)
    middle = hits + z**2 / 2
    reach = z * math.sqrt(hits * (count - hits) / count + z**2 / 4)
    return max(middle - reach, 0) / (count + z**2), (middle + reach) / (count + z**2)


def score_stage(stage: str, bot: TextBot, puzzles: PuzzleSet, held_out: int, out: Path) -> PuzzleScore:
    """Score the model on the held-out puzzles, print its figures, and save them as `out/STAGE.json`."""
    score = score_puzzles(bot, puzzles, count=held_out, name=stage)
    save_json(score, out / f"{stage}.json")
    assert score.replies is not None
    legal = score.replies.asked - score.replies.random
    low, high = wilson_interval(legal, held_out)
    print(
        f"{stage}: {legal} of {held_out} replies are legal ({low:.0%} to {high:.0%}); "
        f"the loss is {score.loss:.3f}, and random's is {score.random_loss:.3f}",
        flush=True,
    )
    return score


def main(
    puzzles: Path,
    /,
    model: str = "HuggingFaceTB/SmolLM2-135M-Instruct",
    out: Path = Path("runs/grpo"),
    examples: int = 32,
    steps: int = 1000,
    generations: int = 8,
    max_tokens: int = 64,
    held_out: float = 0.2,
    seed: int = 0,
) -> None:
    """Train a language model in two stages, and save it where Inspect's `hf/local` can read it.

    Args:
        puzzles: A file from `daifugo puzzles --make`. Keep the shipped sets for testing.
        model: The model's name at Hugging Face, or its folder.
        out: The folder for the trained model and the scores.
        examples: Supervised updates, each on one puzzle. 0 skips that stage.
        steps: Updates by GRPO, each on one puzzle.
        generations: Replies to a puzzle, which are compared with each other.
        max_tokens: The most tokens that a reply may have.
        held_out: The share of the puzzles, from the file's start, that is scored and never trained on.
        seed: For the examples, the puzzles' order and the replies.
    """
    for flag, value, least in (
        ("--examples", examples, 0),
        ("--steps", steps, 1),
        ("--generations", generations, 2),
        ("--max-tokens", max_tokens, 1),
    ):
        if value < least:
            sys.exit(f"grpo: {flag} must be at least {least}, not {value}")
    try:
        graded = load_puzzles(puzzles)
        scored, lessons = split(graded, held_out)
        out.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        sys.exit(f"grpo: {error}")
    print(f"{len(lessons)} puzzles to train on, and {scored} held out", flush=True)

    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # TRL reports each run unless this is set before its import.
    from .grpo_trainer import load_model, reinforce

    try:
        writer = load_model(model, max_tokens)
    except (OSError, ValueError) as error:
        sys.exit(f"grpo: {model} could not be loaded: {error}")
    bot = TextBot(writer.complete, retries=0)
    torch.manual_seed(seed)
    rng = random.Random(seed)

    before = score_stage("untrained", bot, graded, scored, out)
    if examples:
        writer.imitate([example_of(each, rng) for each in rng.choices(lessons, k=examples)])
        before = score_stage("supervised", bot, graded, scored, out)
    reinforce(writer, lessons, reward, steps=steps, generations=generations, out=out, seed=seed)
    after = score_stage("grpo", bot, graded, scored, out)
    print(f"GRPO changed the loss by {PuzzleComparison((after, before)).difference}")


if __name__ == "__main__":
    tyro.cli(main)
