"""The processes of one run: one, or as many as `torchrun` starts."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import torch
import torch.distributed as distributed
from torch import Tensor

Value = TypeVar("Value")


class Processes:
    def __init__(self, device: str) -> None:
        self.count, self.rank = int(os.environ.get("WORLD_SIZE", 1)), int(os.environ.get("RANK", 0))
        try:
            self.device = torch.device(device)
            if self.device.type == "cuda" and self.device.index is None:
                self.device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
            torch.zeros(1, device=self.device)
        except (RuntimeError, AssertionError) as error:
            raise ValueError(f"cannot use --device {device}: {str(error).splitlines()[0]}") from None
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)
        if self.count > 1:
            distributed.init_process_group("nccl" if self.device.type == "cuda" else "gloo")

    @property
    def is_main(self) -> bool:
        """Rank 0 alone reads and writes the run's folder, so the machines need share no disk."""
        return self.rank == 0

    def mean(self, gradients: Sequence[Tensor]) -> Sequence[Tensor]:
        if self.count == 1:
            return gradients
        flat = torch.cat([gradient.reshape(-1) for gradient in gradients]).div_(self.count)
        distributed.all_reduce(flat)
        means = flat.split([gradient.numel() for gradient in gradients])
        return [mean.view_as(gradient) for mean, gradient in zip(means, gradients, strict=True)]

    def max(self, *values: float) -> list[float]:
        """So that all ranks go by the same clock, and stop together."""
        if self.count == 1:
            return list(values)
        shared = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(shared, distributed.ReduceOp.MAX)
        return shared.tolist()

    def gather(self, value: Value) -> list[Value]:
        """Each rank's, in order."""
        values = [value] * self.count
        if self.count > 1:
            distributed.all_gather_object(values, value)
        return values

    def broadcast(self, read: Callable[[], Value]) -> Value:
        """What `read` returns on rank 0. If its input is bad, every rank says so and stops."""
        if self.count == 1:
            return read()
        box: list[Any] = [None]
        try:
            box = [read()] if self.is_main else box
        except (ValueError, OSError) as error:
            box = [error]
        distributed.broadcast_object_list(box)
        if isinstance(box[0], Exception):
            raise box[0]
        return cast(Value, box[0])

    def close(self) -> None:
        if self.count > 1:
            distributed.destroy_process_group()
