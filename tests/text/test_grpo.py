from pathlib import Path

from daifugo_env.puzzles import load_puzzles
from training.examples.grpo import reward


def test_the_reward_is_the_move_s_points_and_an_illegal_reply_is_worse_than_any():
    for puzzle in load_puzzles(Path(__file__).parents[1] / "samples" / "puzzles-v1.json"):
        assert {move: reward(puzzle, f"<answer>{move}</answer>") for move in puzzle.points} == puzzle.points
        assert reward(puzzle, "I resign.") < min(puzzle.points.values())
