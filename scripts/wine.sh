# Sourced by the scripts beside it, after environment.sh: runs this checkout on Windows' Python, under Wine.
#
#   ensure_wine [REQUIREMENT...]   sets up what is missing, with the project's dependencies and any that are named
#   wine_python ARGUMENT...        runs that Python, and needs no network
#   stop_wine                      ends whatever still runs in this prefix
#   windows_path PATH              prints an absolute path as Windows' programs know it
#
#   WARPGARDEN_WINE_CACHE          the folder that holds all of it, which is safe to delete
#   WARPGARDEN_WINE_PREFIX         Wine's own folder; each checkout has its own unless this is set
#   WARPGARDEN_WINE_PYTHON         the version of Python
#
# ensure_wine exports $wine_home, the folder of python.exe. Progress goes to stderr.

wine_cache=${WARPGARDEN_WINE_CACHE:-${XDG_CACHE_HOME:-$HOME/.cache}/warpgarden/wine}
export WINEPREFIX="${WARPGARDEN_WINE_PREFIX:-$wine_cache/prefix-$(echo "$root" | cksum | cut -d' ' -f1)}"
export WINEDEBUG="${WINEDEBUG:--all}"
# With the debugger a crash hangs for ever. pyglet asks xinput1_4 for what Wine lacks, and numpy needs the real ucrtbase.
export WINEDLLOVERRIDES='mscoree,mshtml,winedbg.exe,winemenubuilder.exe,xinput1_4=;ucrtbase=n,b'

windows_path() {
    printf 'Z:%s\n' "$1" | tr / '\\'
}

# Prints, one to a line, the list that these keys lead to in pyproject.toml.
project_list() {
    "$venv/bin/python" -c '
import functools, sys, tomllib
print(*functools.reduce(dict.get, sys.argv[1:], tomllib.load(sys.stdin.buffer)), sep="\n")' "$@" <"$root/pyproject.toml"
}

require_program() {
    if ! command -v "$1" >/dev/null; then
        echo "Running under Wine needs $1 on the PATH. $2" >&2
        exit 1
    fi
}

make_wine_tools() {
    if [ -e "$wine_cache/tools/ready" ]; then return; fi
    rm -rf "$wine_cache/tools"
    micromamba create --yes --quiet --prefix "$wine_cache/tools" --override-channels --channel conda-forge python=3.14 uv
    touch "$wine_cache/tools/ready"
}

# Takes the version of Python, and the requirements, one to a line.
make_wine_home() {
    if [ -e "$wine_home/ready" ]; then return; fi
    echo "Installing Python $1 for Windows into $wine_home ..."
    rm -rf "$wine_home"
    micromamba create --yes --quiet --prefix "$wine_home" --platform win-64 --override-channels --channel conda-forge \
        "python=$1"
    # uv judges a requirement's markers by the platform that it installs for, and pip by the one that it runs on.
    echo "$2" | UV_SYSTEM_CERTS=1 "$wine_cache/tools/bin/uv" pip install --quiet --python "$wine_cache/tools/bin/python" \
        --python-platform x86_64-pc-windows-msvc --python-version "$1" --only-binary :all: \
        --target "$wine_home/Lib/site-packages" --requirements -
    # With this module, importing `platform` aborts.
    rm -f "$wine_home/DLLs/_wmi.pyd"
    # Wheels that were written in Rust need ProcessPrng, which Wine 8 lacks.
    printf 'LIBRARY bcryptprimitives.dll\nEXPORTS\nProcessPrng = advapi32.SystemFunction036\n' >"$wine_home/forward.def"
    ld -m i386pep --shared -e 0 "$wine_home/forward.def" -o "$wine_home/bcryptprimitives.dll"
    touch "$wine_home/ready"
}

make_wine_prefix() {
    if [ -e "$WINEPREFIX/ready" ]; then return; fi
    echo "Making Wine's folder $WINEPREFIX ..."
    DISPLAY= wineboot --init
    DISPLAY= wine reg add 'HKCU\Software\Wine\Fonts\Replacements' /v 'Segoe UI' /d 'DejaVu Sans' /f >/dev/null
    # Wine's server makes every socket, so the next one must start in the caller's own network namespace.
    wineserver --wait
    touch "$WINEPREFIX/ready"
}

ensure_wine() {
    require_program micromamba "Install it as its manual says."
    require_program wine "On Debian or Ubuntu: sudo apt-get install wine wine64 fonts-dejavu-core"
    require_program ld "On Debian or Ubuntu: sudo apt-get install binutils"
    mkdir -p "$wine_cache"
    (flock 9 && make_wine_tools 9>&-) 9>"$wine_cache/lock" >&2
    version=${WARPGARDEN_WINE_PYTHON:-3.14}
    requirements=$(project_list project dependencies && printf '%s\n' "$@")
    # Named for what it holds, so that checkouts which differ in their dependencies never spoil each other's.
    export wine_home="$wine_cache/python-$version-$(echo "$requirements" | cksum | cut -d' ' -f1)"
    (flock 9 && make_wine_home "$version" "$requirements" 9>&-) 9>"$wine_cache/lock" >&2
    export WINEPATH="$(windows_path "$wine_home");$(windows_path "$wine_home/Library/bin")"
    make_wine_prefix >&2
}

# Prints this checkout's source folders, as Windows' PYTHONPATH.
windows_sources() {
    project_list tool hatch build targets wheel packages | while read -r package; do
        windows_path "$root/$(dirname "$package")"
    done | paste -sd';'
}

# Python fails to start under Wine if a standard stream is a file, so redirect through a pipe.
wine_python() {
    LC_ALL=C.UTF-8 PYTHONPATH=$(windows_sources) wine "$wine_home/python.exe" "$@"
}

stop_wine() {
    wineserver --kill || true
    wineserver --wait
}
