"""A dataset in Minari's folder. Nothing here reaches its remote storage.

Minari's own HDF5 writer does not compress, and nearly all of a mask is zeros. So the episodes are written
here, in the layout that it reads.
"""

import os
import tempfile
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

from .episodes import Episode

CHUNK = 512  # steps that are compressed together


def free_folder(dataset_id: str) -> Path:
    parts = DATASET_ID_RE.fullmatch(dataset_id) if isinstance(dataset_id, str) else None
    if not (parts and parts["version"]):
        raise ValueError(
            f"a dataset's id is a name and a version, as in daifugo/mine-v0, not {dataset_id!r:.60}"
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
    """Each episode comes with its metadata. The dataset appears whole, or not at all."""
    with tempfile.TemporaryDirectory(prefix=".draft-", dir=get_dataset_path()) as drafts:
        (draft := Path(drafts) / "dataset").mkdir()
        storage = MinariStorage.new(draft / "data", single.observation_space, single.action_space, spec)
        totals = {"total_episodes": 0, "total_steps": 0}
        # HDF5 1.10's format spends far less on each small array than the default, which is older.
        with h5py.File(draft / "data" / "main_data.hdf5", "w", libver="v110", track_order=True) as file:
            for number, (episode, about) in enumerate(episodes):
                group, steps = file.create_group(f"episode_{number}"), len(episode["actions"])
                group.attrs.update(about | {"id": number, "total_steps": steps})
                _write_arrays(group, episode)
                totals = {"total_episodes": number + 1, "total_steps": totals["total_steps"] + steps}
        if not totals["total_episodes"]:
            raise ValueError("these matches hold no move to keep")
        own = {"dataset_id": dataset_id, "minari_version": minari.__version__}
        storage.update_metadata(metadata | totals | own | {"dataset_size": storage.get_size()})
        folder = free_folder(dataset_id)
        folder.parent.mkdir(parents=True, exist_ok=True)
        draft.rename(folder)
    if (namespace := dataset_id.rpartition("/")[0]) and namespace not in list_local_namespaces():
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
