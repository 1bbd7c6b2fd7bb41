"""Teach the reflex network from a policy: `python -m training.distil selfplay --out FILE`."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
import tyro
from rich.progress import track
from threadpoolctl import threadpool_limits
from torch import Tensor, nn

from daifugo_env import BatchEnv, Decisions
from daifugo_env._support.intrinsics.lanes import WIDTH
from daifugo_env.bots.search.reflex import GATE_ROWS, RANK_ROWS, ROWS, rows_for, write_reflex
from daifugo_env.cli import run_politely

from .learner import log_softmax_by
from .opponents import batch_bot
from .settings import check_lesson

GAMES, LEARNING_RATE = 2048, 0.008
REMEMBERED = 1000  # batches; the teacher costs more than the pupil, so each is learned from again


@dataclass(frozen=True)
class Lesson:
    teacher: tyro.conf.Positional[str]
    """A shipped bot with a network and no search, or a weights file."""
    out: Path
    """The reflex file to write."""
    steps: int = 4000
    """New decisions from each game. Each batch of them brings two updates."""
    seed: int = 0


class Reflex(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        table = 0.03 * torch.randn(ROWS, WIDTH)
        table[GATE_ROWS:RANK_ROWS] = 0.3 * table[GATE_ROWS:RANK_ROWS] + 0.08 * torch.randn(WIDTH).sign()
        table[0] = 0
        self.table = nn.Parameter(table)

    def forward(self, decisions: Decisions) -> Tensor:
        """A logit for each legal move."""
        gates, positions, moves = (
            nn.functional.embedding_bag(torch.from_numpy(rows), self.table, mode="sum")
            for rows in rows_for(decisions)
        )
        owners = torch.from_numpy(decisions.owners)
        return ((positions.index_select(0, owners) + moves).relu() * gates.index_select(0, owners)).sum(1)


def distil(lesson: Lesson) -> float:
    """Returns how often the pupil chose as its teacher, in new positions of the last tenth of the steps."""
    check_lesson(lesson.out, lesson.steps, lesson.seed)
    torch.set_num_threads(1)
    torch.manual_seed(lesson.seed)
    teacher, pupil, rng = batch_bot(lesson.teacher, lesson.seed), Reflex(), np.random.default_rng(lesson.seed)
    optimizer = torch.optim.Adam(pupil.parameters(), betas=(0.9, 0.99), fused=True)

    def learn(decisions: Decisions, scores: Tensor) -> float:
        owners, count = torch.from_numpy(decisions.owners), len(decisions.observation)
        logits, chances = pupil(decisions), log_softmax_by(scores, owners, count).exp()
        loss = -(chances * log_softmax_by(logits, owners, count)).sum() / count
        optimizer.zero_grad()
        loss.backward()
        pupil.table.grad[0] = 0  # type: ignore[index]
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
            batches = [*batches[-REMEMBERED:], (bare, torch.from_numpy(scores))]
            agreed.append(learn(*batches[-1]))
            learn(*batches[rng.integers(len(batches))])
            # Looser play than the teacher's own, since other styles lead to other positions.
            step = env.step(step.legal[step.best(0.8 * scores + rng.gumbel(size=len(scores)))])
    write_reflex(lesson.out, pupil.table.detach().numpy())
    return float(np.mean(agreed[-max(lesson.steps // 10, 1) :]))


def main() -> None:
    print(f"It agrees with its teacher on {distil(tyro.cli(Lesson)):.1%} of decisions.")


if __name__ == "__main__":
    raise SystemExit(run_politely("training.distil", main))
