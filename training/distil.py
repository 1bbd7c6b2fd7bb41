"""Teach the reflex network from a policy: `python -m training.distil selfplay --out FILE`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import tyro
from rich.progress import track
from threadpoolctl import threadpool_limits
from torch import Tensor

from daifugo_env import BatchEnv, Decisions, load_bot
from daifugo_env.bots import BatchBot
from daifugo_env.bots.modules import Reflex, save_reflex, segment_log_softmax

from .lessons import check_lesson, run_lesson

GAMES, LEARNING_RATE = 2048, 0.008
REPLAY_SIZE = 1000  # batches; the teacher costs more than the student, so each is learned from again


@dataclass(frozen=True)
class Lesson:
    teacher: tyro.conf.Positional[str]
    """A shipped bot with a network and no search, or a weights file."""
    out: Path
    """The reflex file to write."""
    steps: int = 4000
    """New decisions from each game. Each batch of them brings two updates."""
    seed: int = 0


def distil(lesson: Lesson) -> float:
    """Returns how often the student chose as its teacher, in new positions of the last tenth of the steps."""
    check_lesson(lesson.out, lesson.steps, lesson.seed)
    torch.set_num_threads(1)
    torch.manual_seed(lesson.seed)
    if not isinstance(teacher := load_bot(lesson.teacher, lesson.seed), BatchBot):
        raise ValueError(f"{lesson.teacher} does not score moves in batches: choose a bot without search")
    student, rng = Reflex(), np.random.default_rng(lesson.seed)
    optimizer = torch.optim.Adam(student.parameters(), betas=(0.9, 0.99), fused=True)

    def learn(decisions: Decisions, scores: Tensor) -> float:
        owners, count = torch.from_numpy(decisions.owners), len(decisions.observation)
        logits, targets = student(decisions), segment_log_softmax(scores, owners, count).exp()
        loss = -(targets * segment_log_softmax(logits, owners, count)).sum() / count
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        return float((decisions.best(logits.detach().numpy()) == decisions.best(scores.numpy())).mean())

    env = BatchEnv("uecda", GAMES, lesson.seed, skip_forced=True)
    step, agreed = env.reset(), []
    batches: list[tuple[Decisions, Tensor]] = []
    with threadpool_limits(1):
        for count in track(range(lesson.steps), description=f"learning from {lesson.teacher}"):
            optimizer.param_groups[0]["lr"] = LEARNING_RATE * (1 - count / lesson.steps)
            scores = teacher.score(step)
            bare = Decisions(step.observation, step.legal, step.offsets)  # without its cached features
            batches = [*batches[-REPLAY_SIZE:], (bare, torch.from_numpy(scores))]
            agreed.append(learn(*batches[-1]))
            learn(*batches[rng.integers(len(batches))])
            # Looser play than the teacher's own, since other styles lead to other positions.
            step = env.step(step.legal[step.best(0.8 * scores + rng.gumbel(size=len(scores)))])
    save_reflex(lesson.out, student)
    return float(np.mean(agreed[-max(lesson.steps // 10, 1) :]))


if __name__ == "__main__":
    run_lesson("training.distil", lambda: distil(tyro.cli(Lesson)))
