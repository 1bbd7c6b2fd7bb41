"""The processes of one run: one, or as many as `torchrun` starts."""

import os
from collections.abc import Callable, Sequence
from typing import Any, TypeVar, cast

import torch
import torch.distributed as distributed
from torch import Tensor

Value = TypeVar("Value")


class Processes:
    """This process's device, and its link to the run's other processes.

    Every process must call the same methods in the same order, since each call waits for all of them.
    """

    def __init__(self, device: str) -> None:
        self.count = int(os.environ.get("WORLD_SIZE", 1))
        self.rank = int(os.environ.get("RANK", 0))
        try:
            self.device = torch.device(device)
            if self.device.type == "cuda" and self.device.index is None:
                self.device = torch.device("cuda", int(os.environ.get("LOCAL_RANK", 0)))
            torch.zeros(1, device=self.device)  # fails now if there is no such device
        except (RuntimeError, AssertionError) as error:
            raise ValueError(f"cannot use --device {device}: {str(error).splitlines()[0]}") from None
        if self.device.type == "cuda":
            torch.cuda.set_device(self.device)
        if self.count > 1:
            distributed.init_process_group("nccl" if self.device.type == "cuda" else "gloo")

    @property
    def is_main(self) -> bool:
        """Whether this is rank 0. It alone uses the run's folder, so the machines need no shared disk."""
        return self.rank == 0

    def mean(self, gradients: Sequence[Tensor]) -> Sequence[Tensor]:
        """Return each gradient's mean over the processes."""
        if self.count == 1:
            return gradients
        flat = torch.cat([gradient.reshape(-1) for gradient in gradients]).div_(self.count)
        distributed.all_reduce(flat)
        means = flat.split([gradient.numel() for gradient in gradients])
        return [mean.view_as(gradient) for mean, gradient in zip(means, gradients, strict=True)]

    def max(self, *values: float) -> list[float]:
        """Return each value's maximum over the processes, so that they share a clock and stop together."""
        if self.count == 1:
            return list(values)
        shared = torch.tensor(values, dtype=torch.float64, device=self.device)
        distributed.all_reduce(shared, distributed.ReduceOp.MAX)
        return shared.tolist()

    def gather(self, value: Value) -> list[Value]:
        """Return every process's value, in the order of their ranks."""
        values = [value] * self.count
        if self.count > 1:
            distributed.all_gather_object(values, value)
        return values

    def broadcast(self, read: Callable[[], Value]) -> Value:
        """Call `read` on rank 0, and return its result on every rank.

        If it raises for bad input, every rank raises that error, and so they all stop.
        """
        if self.count == 1:
            return read()
        box: list[Any] = [None]
        if self.is_main:
            try:
                box = [read()]
            except (ValueError, OSError) as error:
                box = [error]
        distributed.broadcast_object_list(box)
        if isinstance(box[0], Exception):
            raise box[0]
        return cast(Value, box[0])

    def close(self) -> None:
        """End the link to the other processes."""
        if self.count > 1:
            distributed.destroy_process_group()
