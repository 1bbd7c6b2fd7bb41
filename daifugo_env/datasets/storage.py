"""A dataset in Minari's folder. Nothing here reaches its remote storage.

Minari's own HDF5 writer does not compress, and nearly all of a mask is zeros. So the episodes are written
here, in the layout that it reads.
"""

import io
import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import Any

import gymnasium
import h5py
import minari
from gymnasium.envs.registration import EnvSpec
from minari.dataset.minari_dataset import DATASET_ID_RE
from minari.dataset.minari_storage import MinariStorage
from minari.namespace import create_namespace, list_local_namespaces
from minari.storage import get_dataset_path

from .._support.files import draft_beside, naming
from .episodes import Episode

CHUNK = 512  # steps that are compressed together


def free_folder(dataset_id: str) -> Path:
    """Return the folder for a new dataset, or raise an error if its id is malformed or taken."""
    parts = DATASET_ID_RE.fullmatch(dataset_id) if isinstance(dataset_id, str) else None
    if not (parts and parts["version"]):
        raise ValueError(
            f"a dataset's id is a name and a version, as in daifugo/mine-v0, not {dataset_id!r:.60}"
        )
    *namespaces, _ = dataset_id.split("/")
    # Minari takes a folder that holds one named "data" for a dataset, and does not look inside a dataset.
    has_bad_namespace = any(re.fullmatch(r"|data|.*-v\d+", name, re.IGNORECASE) for name in namespaces)
    has_leading_zeros = parts["version"] != str(int(parts["version"]))
    if has_bad_namespace or has_leading_zeros:
        raise ValueError(
            f"Minari could not list {dataset_id} again: write the version without leading zeros, "
            'and use no namespace that is empty, is "data" or ends in a version'
        )
    folder: Path = get_dataset_path(dataset_id)
    if os.path.lexists(folder):
        raise FileExistsError(f"{folder} already exists; delete it, or give this dataset another version")
    return folder


def write_dataset(
    dataset_id: str,
    episodes: Iterable[tuple[Episode, dict[str, Any]]],
    single: gymnasium.Env[Any, Any],
    spec: EnvSpec | None,
    metadata: dict[str, Any],
) -> Any:
    """Write a dataset, and return it as Minari loads it. It appears whole, or not at all.

    Args:
        dataset_id: Its id, which must be new.
        episodes: Each episode, with its own metadata.
        single: A one-seat environment with the spaces of the episodes.
        spec: How to make the environment again, or None if the episodes have no one environment.
        metadata: The dataset's own metadata.
    """
    with draft_beside(get_dataset_path() / "dataset") as draft, naming(get_dataset_path(dataset_id)):
        draft.mkdir()
        storage = MinariStorage.new(draft / "data", single.observation_space, single.action_space, spec)
        totals = {"total_episodes": 0, "total_steps": 0}
        # HDF5 1.10's format spends far less on each small array than the default, which is older.
        with (
            _PatientFile(draft / "data" / "main_data.hdf5") as disk,
            h5py.File(disk, "w", libver="v110", track_order=True) as file,
        ):
            for number, (episode, about) in enumerate(episodes):
                steps = len(episode["actions"])
                group = file.create_group(f"episode_{number}")
                group.attrs.update(about | {"id": number, "total_steps": steps})
                # Of an episode's metadata, `minari.combine_datasets` keeps only the options.
                options = about | {"dataset": dataset_id}
                group.attrs.update({f"options/{key}": value for key, value in options.items()})
                _write_arrays(group, episode)
                disk.check()
                totals["total_episodes"] += 1
                totals["total_steps"] += steps
        disk.check()
        if not totals["total_episodes"]:
            raise ValueError("these matches hold no move to keep")
        own = {"dataset_id": dataset_id, "minari_version": minari.__version__}
        storage.update_metadata(metadata | totals | own | {"dataset_size": storage.get_size()})
        folder = free_folder(dataset_id)
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)
    namespace = dataset_id.rpartition("/")[0]
    if namespace and namespace not in list_local_namespaces():
        create_namespace(namespace)
    return minari.load_dataset(dataset_id, download=False)


def _write_arrays(group: h5py.Group, arrays: Episode) -> None:
    for name, array in arrays.items():
        if isinstance(array, dict):
            _write_arrays(group.create_group(name), array)
        elif array.ndim == 1:
            group[name] = array
        else:
            chunks = (min(len(array), CHUNK), *array.shape[1:])
            group.create_dataset(name, data=array, chunks=chunks, compression="gzip")


class _PatientFile(io.FileIO):
    """A file that hides a failed write from HDF5, which would crash on it.

    From the failure on, it keeps the writes in memory, until `check` raises the error.
    """

    def __init__(self, path: Path) -> None:
        super().__init__(path, "w+")
        self._error: OSError | None = None
        self._kept: list[tuple[int, bytes]] = []  # each with its position

    def check(self) -> None:
        """Raise the error of any write that has failed."""
        if self._error:
            raise self._error

    def write(self, data: Any) -> int:
        start = self.tell()
        content = bytes(data)
        done = 0
        try:
            while done < len(content) and not self._error:
                done += super().write(content[done:])
        except OSError as error:
            self._error = error
        if self._error:
            self._kept.append((start, content))
        return self.seek(start + len(content)) - start

    def readinto(self, buffer: Any) -> int:
        """Read from the disk, and lay over that whatever was written only to memory."""
        start = self.tell()
        view = memoryview(buffer).cast("B")
        view[:] = self.read(len(view)).ljust(len(view), b"\0")
        for position, content in self._kept:
            first = max(position, start)
            last = min(position + len(content), start + len(view))
            if first < last:
                view[first - start : last - start] = content[first - position : last - position]
        return self.seek(start + len(view)) - start

    def truncate(self, size: int | None = None) -> int:
        try:
            return super().truncate(size)
        except OSError as error:
            self._error = error
            return size or 0
