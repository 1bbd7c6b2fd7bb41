"""Teach a small policy to play as a script does: `python -m training.imitate greedy --out FILE`."""

from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import numpy as np
import torch
import tyro
from rich.progress import track

from daifugo_env import BatchEnv
from daifugo_env.bots.modules import Policy, save_policy, segment_log_softmax
from daifugo_env.learn import Muon, Settings

from .lessons import check_lesson, run_lesson
from .teachers import Greedy, Orderly


@dataclass(frozen=True)
class Lesson:
    teacher: tyro.conf.Positional[Literal["greedy", "orderly"]]
    """The teacher of easy, or of normal."""
    out: Path
    """The weights file to write."""
    steps: int = 1200
    """Updates, each on one decision from each of 512 games."""
    seed: int = 0
    rules: tuple[str, ...] = ("everyday", "custom", "uecda")
    """As the trainer takes them."""
    players: tuple[int, ...] = (3, 4, 5)


def imitate(lesson: Lesson) -> float:
    """Returns how often the policy agreed with its teacher in the last tenth of the steps."""
    check_lesson(lesson.out, lesson.steps, lesson.seed)
    torch.set_num_threads(1)
    torch.manual_seed(lesson.seed)
    teacher = {"greedy": Greedy, "orderly": Orderly}[lesson.teacher]()
    mix = Settings(out=lesson.out, rules=lesson.rules, players=lesson.players).rule_sets()
    policy = Policy(width=32, head=64)
    parameters = [parameter for name, parameter in policy.named_parameters() if not name.startswith("belief")]
    optimizer, rng = Muon(parameters), np.random.default_rng(lesson.seed)
    env = BatchEnv(mix, 512, lesson.seed, skip_forced=True)
    step, agreed = env.reset(), []
    for count in track(range(lesson.steps), description=f"learning from {lesson.teacher}"):
        scores = teacher.score(step)
        right = scores >= scores[step.best(scores)][step.owners] - 1e-4  # equal moves are all right
        observation, features, owners = map(
            torch.from_numpy, (step.observation, step.move_features, step.owners)
        )
        logits = policy.logits(policy.encode(observation), features, owners)
        log_probabilities = segment_log_softmax(logits, owners, len(observation))
        probability_right = torch.zeros(len(observation)).index_add(
            0, owners, log_probabilities.exp() * torch.from_numpy(right)
        )
        loss = -(probability_right + 1e-8).log().mean()
        optimizer.step(torch.autograd.grad(loss, parameters), 0.02 * (1 - count / lesson.steps))
        # The student makes the moves, so that it is also taught where its own mistakes lead.
        own = log_probabilities.detach().numpy()
        agreed.append(right[step.best(own)].mean())
        step = env.step(step.legal[step.best(own + rng.gumbel(size=len(own)))])
    save_policy(lesson.out, policy)
    return float(np.mean(agreed[-max(lesson.steps // 10, 1) :]))


if __name__ == "__main__":
    run_lesson("training.imitate", lambda: imitate(tyro.cli(Lesson)))
