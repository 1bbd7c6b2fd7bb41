# Sourced by the other scripts: `prepare FOLDER PIP_ARGUMENTS...` makes a virtual environment with those
# packages, and sets $venv and $python.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/.." && pwd)

find_python() {
    local candidate candidates=(python3 python3.1{1,2,3,4} python)
    [ -z "${PYTHON:-}" ] || candidates=("$PYTHON")
    for candidate in "${candidates[@]}"; do
        if "$candidate" -c 'import sys; sys.exit(not (3, 11) <= sys.version_info < (3, 15))' 2>/dev/null; then
            echo "$candidate"
            return
        fi
    done
    echo "daifugo-env needs Python 3.11 to 3.14${PYTHON:+, which $PYTHON is not}. Install one, or set PYTHON to its path." >&2
    return 1
}

prepare() {
    venv=$root/$1
    shift
    local base wanted
    base=$(find_python) || exit
    # Not a virtual environment's own, which may be the very one that is about to be cleared.
    base=$("$base" -c 'import sys; print(sys._base_executable, end="")')
    # Installs afresh when Python, the requirements or the version change, the clone moves, or the last attempt broke off.
    wanted=$({
        echo "$root $*"
        "$base" -c 'import sys; print(sys.base_prefix, sys.version)'
        grep '^__version__' "$root/daifugo_env/__init__.py"
        cat "$root/pyproject.toml" "$root/training/examples/requirements.txt"
    } | cksum)
    [ "$(cat "$venv/installed" 2>/dev/null)" = "$wanted" ] || "$base" -m venv --clear "$venv"
    python=$venv/bin/python
    [ ! -d "$venv/Scripts" ] || python=$venv/Scripts/python.exe # under Git Bash
    if [ ! -e "$venv/installed" ]; then
        echo "Setting up $venv ..." >&2
        (cd "$root" && "$python" -m pip install --quiet --disable-pip-version-check "$@" >&2)
        echo "$wanted" >"$venv/installed"
    fi
}
