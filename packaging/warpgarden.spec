# PyInstaller's recipe for the bundle's two programs, which share one folder of libraries. scripts/package runs it.
import sys
from importlib.metadata import distributions, version
from pathlib import Path

import PyInstaller

sys.path.insert(0, SPECPATH)
import contents
import licences
from icon import save_icon
from launcher import CONSOLE_PROGRAM, WINDOWED_PROGRAM

here, work = Path(SPECPATH), Path(workpath)
is_mac = sys.platform == "darwin"
icon = work / {"win32": "icon.ico", "darwin": "icon.icns"}.get(sys.platform, "icon.png")
save_icon(icon)

found = Analysis(
    [str(here / "launcher.py")],
    hiddenimports=contents.modules(),
    datas=contents.data(),
    excludes=contents.LEFT_OUT,
    module_collection_mode=dict.fromkeys((*contents.REPLACEABLE, contents.CORE), "py"),
)
binaries = [entry for entry in found.binaries if not contents.is_left_to_the_system(entry[0])]

entries = [*found.scripts, *found.pure, *binaries, *found.datas]
sources = {Path(source) for _, source, kind in entries if kind != "SYMLINK" and source not in (None, "-")}
# What is in these two folders is the project's own, or is made of Python's files. PyInstaller adds its bootloader.
sources = {it for it in sources if not it.is_relative_to(here) and not it.is_relative_to(work)} | {Path(PyInstaller.__file__)}
try:
    licences.gather(sources, licences.Origins(distributions(), Path(sys.base_prefix)), Path(DISTPATH, "licences"))
except licences.MissingLicence as error:
    sys.exit(str(error))

modules = PYZ(found.pure)


def program(name, **options):
    # A frozen Python ignores PYTHONUTF8, and names come in any script.
    flags = [("X utf8", None, "OPTION")]
    picture = None if sys.platform == "linux" else str(icon)
    return EXE(modules, found.scripts, flags, name=name, exclude_binaries=True, icon=picture, **options)


folder = COLLECT(
    program(WINDOWED_PROGRAM, console=False, argv_emulation=is_mac),
    program(CONSOLE_PROGRAM, console=True),
    binaries,
    found.datas,
    # People move an app out of its folder, so it holds the licences too.
    Tree(str(Path(DISTPATH, "licences")), "licences") if is_mac else [],
    name=WINDOWED_PROGRAM,
)

if is_mac:
    BUNDLE(
        folder,
        name=f"{WINDOWED_PROGRAM}.app",
        icon=str(icon),
        bundle_identifier="warpgarden.game",
        version=version("warpgarden"),
        info_plist={
            # PyInstaller would take these two from the console program.
            "CFBundleExecutable": WINDOWED_PROGRAM,
            "LSBackgroundOnly": False,
            "CFBundleURLTypes": [{"CFBundleURLName": "Warpgarden invitation", "CFBundleURLSchemes": ["warpgarden"]}],
            "NSHighResolutionCapable": True,
            "NSLocalNetworkUsageDescription": "Warpgarden finds and joins worlds on your network.",
            "NSMicrophoneUsageDescription": "Warpgarden lets other players hear you when you talk. It stores nothing.",
        },
    )
