"""Compile every entry, and write the archive for this series of Numba."""

from daifugo_env._support import shipped
from daifugo_env._support.compiling import ENTRIES

from .archive import write_archive
from .portable import leave_files_out_of_errors
from .workload import use_everything


def main() -> None:
    """Make the archive, and print its size. The cache must be empty."""
    target = shipped.ARCHIVE
    shipped.ARCHIVE = target.with_name("none")  # so that nothing is loaded from the old one
    leave_files_out_of_errors()
    use_everything()
    write_archive(ENTRIES, target)
    print(f"{target.name} has {target.stat().st_size:,} bytes.")


if __name__ == "__main__":
    main()
