# Sourced by the other scripts: `prepare FOLDER PIP_ARGUMENTS...` makes a virtual environment with those packages.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
    for candidate in ${PYTHON:+"$PYTHON"} python3 python3.11 python3.12 python3.13 python3.14 python; do
        if "$candidate" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "daifugo-env needs Python 3.11 or later. Install it, or set PYTHON to its path." >&2
    return 1
}

prepare() {
    venv=$root/$1
    shift
    # Installs again when the requirements change, the clone moves, or the last attempt broke off.
    wanted=$({ echo "$root $*"; cat "$root/pyproject.toml" "$root/training/examples/requirements.txt"; } | cksum)
    if [ "$(cat "$venv/installed" 2>/dev/null)" != "$wanted" ]; then
        echo "Setting up $venv ..." >&2
        python=$(find_python)
        "$python" -m venv "$venv"
        (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check "$@" >&2)
        echo "$wanted" >"$venv/installed"
    fi
}
