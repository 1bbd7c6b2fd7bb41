"""Teach a language model the form of a reply, and then better moves by GRPO.

Run `python -m training.examples.grpo`. The model is scored on held-out puzzles before and after each stage.
"""

import math
import os
import random
from collections.abc import Sequence
from pathlib import Path
from statistics import NormalDist
from typing import Any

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

from .language_model import LanguageModel, Messages

ILLEGAL = 0.5  # points below the worst legal move
REPLIES_SHOWN = 4  # for one puzzle of the supervised stage, at most
GRPO_RATE = 3e-5


def reward(puzzle: Puzzle, reply: str) -> float:
    """Return the points of the reply's move, or less than any move's if it has no legal one."""
    try:
        return puzzle.points[read_reply(reply, puzzle.view)]
    except IllegalMoveError:
        return min(puzzle.points.values()) - ILLEGAL


def training_puzzles(puzzles: Sequence[Puzzle], held_out: int) -> list[Puzzle]:
    """Return the puzzles to train on, when the first `held_out` are kept for scoring.

    Small rules repeat their positions, so a puzzle with the hand and the pile of a held-out one is left out.
    So is one whose moves are all as good as the best, since it has no choice to teach.
    """
    kept_back = {(each.view.hand, each.view.pile) for each in puzzles[:held_out]}
    unseen = [each for each in puzzles[held_out:] if (each.view.hand, each.view.pile) not in kept_back]
    return [each for each in unseen if not all(map(each.is_best, each.points))]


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


def load_model(name: str, max_tokens: int) -> LanguageModel:
    """Load a model in float32, on the GPU if there is one."""
    from transformers import AutoModelForCausalLM, AutoTokenizer

    device = "cuda" if torch.cuda.is_available() else "cpu"
    network = AutoModelForCausalLM.from_pretrained(name, dtype=torch.float32, device_map=device)
    return LanguageModel(network, AutoTokenizer.from_pretrained(name), max_tokens)


def reinforce(
    writer: LanguageModel, puzzles: Sequence[Puzzle], steps: int, generations: int, out: Path, seed: int
) -> None:
    """Run GRPO with a move's points as its reward, and save the model in `out`."""
    from datasets import Dataset
    from trl import GRPOConfig

    from .grpo_trainer import SharedPromptTrainer

    def points(completions: list[Messages], number: list[int], **_: Any) -> list[float]:
        return [
            reward(puzzles[each], reply[-1]["content"])
            for each, reply in zip(number, completions, strict=True)
        ]

    settings = GRPOConfig(
        str(out),
        max_steps=steps,
        num_generations=generations,
        per_device_train_batch_size=generations,  # so a step has one prompt
        max_completion_length=writer.max_tokens,
        learning_rate=GRPO_RATE,
        scale_rewards="none",  # so that a blunder counts for more than a near tie
        bf16=False,
        activation_checkpointing=False,  # which would turn off the cache that holds the prompt
        use_cpu=writer.network.device.type == "cpu",
        logging_steps=10,
        save_total_limit=1,
        report_to="none",
        seed=seed,
    )
    rows = [
        {"prompt": prompt(each.view, puzzle=True), "number": number} for number, each in enumerate(puzzles)
    ]
    trainer = SharedPromptTrainer(
        writer, reward_funcs=points, args=settings, train_dataset=Dataset.from_list(rows)
    )
    trainer.train()
    trainer.save_model()
    writer.network.eval()
    writer.forget()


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
        model: Its name at Hugging Face, or its folder.
        out: The folder for the trained model and the scores.
        examples: Supervised updates, each on one puzzle. 0 skips that stage.
        steps: Updates by GRPO, each on one puzzle.
        generations: Replies to a puzzle, which are compared with each other.
        max_tokens: In a reply.
        held_out: The share of the puzzles, from the file's start, that is scored and never trained on.
        seed: For the examples, the puzzles' order and the replies.
    """
    graded = load_puzzles(puzzles)
    scored = math.ceil(held_out * len(graded))
    lessons = training_puzzles(graded, scored)
    print(f"{len(lessons)} puzzles to train on, and {scored} held out", flush=True)

    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # TRL reports each run unless this is set before its import.
    writer = load_model(model, max_tokens)
    bot = TextBot(writer.complete, retries=0)
    out.mkdir(parents=True, exist_ok=True)
    torch.manual_seed(seed)
    rng = random.Random(seed)

    before = score_stage("untrained", bot, graded, scored, out)
    if examples:
        writer.imitate([example_of(each, rng) for each in rng.choices(lessons, k=examples)])
        before = score_stage("supervised", bot, graded, scored, out)
    reinforce(writer, lessons, steps, generations, out, seed)
    after = score_stage("grpo", bot, graded, scored, out)
    print(f"GRPO changed the loss by {PuzzleComparison((after, before)).difference}")


if __name__ == "__main__":
    tyro.cli(main)
