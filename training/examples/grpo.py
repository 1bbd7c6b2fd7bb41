"""TRL's GRPO on made puzzles, with the points as the reward: `python -m training.examples.grpo`."""

import os
from pathlib import Path
from typing import Any

import tyro

from daifugo_env import IllegalMoveError
from daifugo_env.puzzles import Puzzle, load_puzzles
from daifugo_env.text import prompt, read_reply

ILLEGAL = 0.5  # points below the worst legal move


def reward(puzzle: Puzzle, reply: str) -> float:
    try:
        return puzzle.points[read_reply(reply, puzzle.view)]
    except IllegalMoveError:
        return min(puzzle.points.values()) - ILLEGAL


def main(
    puzzles: Path,
    /,
    model: str = "HuggingFaceTB/SmolLM2-135M-Instruct",
    out: Path = Path("runs/grpo"),
    steps: int = 1000,
    generations: int = 8,
    max_tokens: int = 64,
    seed: int = 0,
) -> None:
    """Train a language model, and save it where Inspect's `hf/local` can read it.

    Args:
        puzzles: A file from `daifugo puzzles --make`. Keep the shipped sets for testing.
        model: Its name at Hugging Face, or its folder.
        out: The folder for the trained model.
        steps: Updates, each on one puzzle.
        generations: Replies to a puzzle, which are compared with each other.
        max_tokens: In a reply.
        seed: For the puzzles' order and the replies.
    """
    graded = load_puzzles(puzzles)
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"  # TRL reports each run unless this is set before its import.
    import torch
    from datasets import Dataset
    from trl import GRPOConfig, GRPOTrainer

    def points(completions: list[list[dict[str, str]]], number: list[int], **_: Any) -> list[float]:
        return [
            reward(graded[each], reply[-1]["content"])
            for each, reply in zip(number, completions, strict=True)
        ]

    settings = GRPOConfig(
        str(out),
        max_steps=steps,
        num_generations=generations,
        per_device_train_batch_size=generations,
        max_completion_length=max_tokens,
        learning_rate=1e-5,
        scale_rewards="none",  # so that a blunder counts for more than a near tie
        bf16=torch.cuda.is_available(),
        logging_steps=1,
        save_total_limit=1,
        report_to="none",
        seed=seed,
    )
    rows = [
        {"prompt": prompt(each.view, puzzle=True), "number": number} for number, each in enumerate(graded)
    ]
    trainer = GRPOTrainer(model, points, settings, Dataset.from_list(rows))
    trainer.train()
    trainer.save_model()


if __name__ == "__main__":
    tyro.cli(main)
