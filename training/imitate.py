"""Teach a small policy to play as a script does: `python -m training.imitate greedy --out FILE`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import torch
import tyro
from rich.progress import track

from daifugo_env import BatchEnv, Decisions
from daifugo_env.bots.modules import Policy, save_policy, segment_log_softmax
from daifugo_env.learn import Muon, Settings

from .lessons import best_moves, check_lesson, mean_of_last_tenth, run_lesson, sample_actions
from .teachers import Greedy, Orderly

TEACHERS = {"greedy": Greedy, "orderly": Orderly}
GAMES = 512
LEARNING_RATE = 0.02


@dataclass(frozen=True)
class Lesson:
    """Teach a small policy to play as a script does."""

    teacher: tyro.conf.Positional[Literal["greedy", "orderly"]]
    """The script: greedy teaches easy, and orderly teaches normal."""
    out: Path
    """The weights file to write."""
    steps: int = 1200
    """Updates, each on one decision from each of 512 games."""
    seed: int = 0
    """For the first weights, the deals and the sampled moves."""
    rules: tuple[str, ...] = ("everyday", "custom", "uecda")
    """The rules to learn under, as the trainer takes them."""
    players: tuple[int, ...] = (3, 4, 5)
    """Table sizes."""


def log_probabilities_of(policy: Policy, decisions: Decisions) -> torch.Tensor:
    """Return the policy's log-probability of each legal move."""
    observation = torch.from_numpy(decisions.observation)
    features = torch.from_numpy(decisions.move_features)
    owners = torch.from_numpy(decisions.owners)
    logits = policy.logits(policy.encode(observation), features, owners)
    return segment_log_softmax(logits, owners, len(observation))


def imitate(lesson: Lesson) -> float:
    """Train and save a policy. Return how often it agreed with its teacher in the last tenth of the steps."""
    check_lesson(lesson.out, lesson.steps, lesson.seed)
    torch.set_num_threads(1)
    torch.manual_seed(lesson.seed)
    rng = np.random.default_rng(lesson.seed)
    teacher = TEACHERS[lesson.teacher]()
    rule_sets = Settings(out=lesson.out, rules=lesson.rules, players=lesson.players).rule_sets()
    env = BatchEnv(rule_sets, GAMES, lesson.seed, skip_forced=True)
    policy = Policy(width=32, head=64)
    parameters = [parameter for name, parameter in policy.named_parameters() if not name.startswith("belief")]
    optimizer = Muon(parameters)

    agreed = []
    step = env.reset()
    for count in track(range(lesson.steps), description=f"learning from {lesson.teacher}"):
        right = best_moves(step, teacher.score(step))  # Moves that the teacher scores alike are all right.
        log_probabilities = log_probabilities_of(policy, step)
        if_right = log_probabilities.exp() * torch.from_numpy(right)
        probability_right = torch.zeros(GAMES).index_add(0, torch.from_numpy(step.owners), if_right)
        loss = -(probability_right + 1e-8).log().mean()
        learning_rate = LEARNING_RATE * (1 - count / lesson.steps)
        optimizer.step(torch.autograd.grad(loss, parameters), learning_rate)

        # The student makes the moves, so that it is also taught where its own mistakes lead.
        own_scores = log_probabilities.detach().numpy()
        agreed.append(right[step.best(own_scores)].mean())
        step = env.step(sample_actions(step, own_scores, rng))
    save_policy(lesson.out, policy)
    return mean_of_last_tenth(agreed)


if __name__ == "__main__":
    run_lesson("training.imitate", lambda: imitate(tyro.cli(Lesson)))
