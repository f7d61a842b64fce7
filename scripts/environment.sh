# Sourced by the scripts beside it: makes .venv when needed, and installs the project into it.
# Progress goes to stderr, so that a command's own output stays clean.

venv="$root/.venv"

find_python() {
    for python in python3 python python3.14 python3.13 python3.12 python3.11; do
        if "$python" -c 'import sys; sys.exit(sys.version_info < (3, 11))' 2>/dev/null; then
            return
        fi
    done
    echo "Warpgarden needs Python 3.11 or later. Install it, and run this again." >&2
    exit 1
}

# Takes "run", or an extra: "cluster" or "dev". Installing also compiles the core, so a change there installs anew.
ensure_installed() {
    wanted="$root $(cksum <"$root/pyproject.toml")"
    core=$(cat "$root"/shared/warpgarden_shared/core/*.py | cksum)
    case "${WARPGARDEN_PLAIN:-0}" in 0) ;; *) core=$(cat "$venv/compiled" 2>/dev/null || true) ;; esac
    if [ "$(cat "$venv/installed-$1" 2>/dev/null)" = "$wanted" ] && [ -x "$venv/bin/python" ] &&
        [ "$(cat "$venv/compiled" 2>/dev/null)" = "$core" ]; then
        return
    fi
    if ! "$venv/bin/python" -m pip --version >/dev/null 2>&1; then
        find_python
        if ! "$python" -m venv --clear "$venv" >&2; then
            echo "Could not make $venv. On Debian or Ubuntu: sudo apt-get install python3-venv" >&2
            exit 1
        fi
    fi
    echo "Installing Warpgarden into $venv ..." >&2
    target=.
    if [ "$1" != run ]; then target=".[$1]"; fi
    (cd "$root" && "$venv/bin/python" -m pip install --quiet --disable-pip-version-check --editable "$target") >&2
    echo "$wanted" | tee "$venv/installed-run" >"$venv/installed-$1"
    if [ "$1" = dev ]; then echo "$wanted" >"$venv/installed-cluster"; fi
    echo "$core" >"$venv/compiled"
}
