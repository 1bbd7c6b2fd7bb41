"""What a run shows: a progress bar, TensorBoard logs and a learning curve."""

import io
from collections.abc import Mapping
from pathlib import Path

from matplotlib.figure import Figure
from rich import progress as bars
from torch.utils.tensorboard import SummaryWriter

from .._support.files import write_atomically
from .checkpoint import CURVE, LOGS, Progress
from .settings import Settings


class Report:
    """The progress bar, the logs and the learning curve of a run. Only rank 0 has one."""

    def __init__(self, settings: Settings, progress: Progress) -> None:
        self.settings = settings
        self.progress = progress
        # `purge_step` hides what a run had logged after the checkpoint that it now resumes from.
        self.logs = SummaryWriter(settings.out / LOGS, purge_step=progress.decisions + 1)
        self.bar = bars.Progress(
            bars.BarColumn(),
            bars.TaskProgressColumn(),
            bars.TextColumn("{task.description}"),
            refresh_per_second=2,
        )
        self.task = self.bar.add_task("starting", total=1)
        self.bar.update(self.task, completed=progress.spent(settings))
        self.bar.start()

    def log_update(self, losses: Mapping[str, float]) -> None:
        """Log one update's losses and the speed so far, and move the bar on."""
        progress = self.progress
        speed = progress.decisions / progress.seconds
        spent = progress.spent(self.settings)
        minutes_left = progress.seconds / 60 * (1 - spent) / spent
        for name, value in losses.items():
            self.logs.add_scalar(f"loss/{name}", value, progress.decisions)
        self.logs.add_scalar("speed/decisions_a_second", speed, progress.decisions)
        summary = f"{progress.decisions:,} decisions, {speed:,.0f} a second, {minutes_left:.1f} min left"
        self.bar.update(self.task, completed=spent, description=summary)

    def log_score(self) -> None:
        """Log and print the latest score, and draw the learning curve again."""
        minutes, decisions, points = zip(*self.progress.curve, strict=True)
        yardstick = self.settings.yardstick
        self.logs.add_scalar("score/points_above_level", points[-1], decisions[-1])
        self.logs.flush()
        line = f"{minutes[-1]:6.1f} core-min {decisions[-1]:>13,} decisions"
        line += f" {points[-1]:+.2f} points against {yardstick}"
        self.bar.console.print(line, markup=False, highlight=False, soft_wrap=True)

        figure = Figure(figsize=(6.4, 3.6), layout="constrained")
        axes = figure.subplots()
        axes.axhline(0, color="grey", linewidth=0.8)
        axes.plot(minutes, points, marker=".")
        axes.set(xlabel="core-minutes of training", ylabel="points a round above level")
        axes.set_title(f"Against a table of {Path(yardstick).name}", parse_math=False)
        image = io.BytesIO()
        figure.savefig(image, dpi=120)
        write_atomically(self.settings.out / CURVE, image.getvalue())

    def close(self) -> None:
        """Stop the bar, and close the logs."""
        self.bar.stop()
        self.logs.close()
