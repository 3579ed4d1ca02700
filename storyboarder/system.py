"""What Qt and OpenGL need from the system, found out without starting them: where Qt lacks something, it aborts."""

import importlib.util
import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

from storyboarder.errors import StoryboarderError

MESA_PACKAGES = ("libegl1", "libegl-mesa0", "libgl1", "libgl1-mesa-dri")


def has_display() -> bool:
    return sys.platform != "linux" or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM")))


def missing_libraries(window: bool) -> list[str]:
    """The Linux libraries that painting, or a window, needs and this machine lacks."""
    qt = importlib.util.find_spec("PySide6")
    if sys.platform != "linux" or not shutil.which("ldd") or qt is None or qt.origin is None:
        return []
    plugin = Path(qt.origin).parent / f"Qt/plugins/platforms/libq{'xcb' if window else 'offscreen'}.so"
    bundled = {"LD_LIBRARY_PATH": sys._MEIPASS} if hasattr(sys, "_MEIPASS") else {}  # A bundle brings its own.
    environment = {**os.environ, **bundled, "LC_ALL": "C"}
    listing = subprocess.run(["ldd", plugin], capture_output=True, text=True, env=environment)
    return sorted(set(re.findall(r"(\S+) => not found", listing.stdout)))


def debian_packages(libraries: list[str]) -> list[str]:
    """The packages that hold these libraries. Debian names a package after its library and that one's version."""
    packages = set()
    for library in libraries:
        name, _, version = library.lower().partition(".so.")
        conventional_name = f"{name}-{version}" if name[-1].isdigit() else name + version
        packages.add("libglib2.0-0" if name in {"libglib-2.0", "libgthread-2.0"} else conventional_name)
    return sorted(packages)


def missing_mesa_packages() -> list[str]:
    """The Debian packages to install if this Linux lacks Mesa's EGL or its drivers, which draw the 3-D stage."""
    has_egl = any(Path("/usr/lib").glob("*/libEGL_mesa.so.0"))
    has_drivers = any(Path("/usr/lib").glob("*/dri/swrast_dri.so")) or any(Path("/usr/lib").glob("*/libgallium*.so"))
    return [] if sys.platform != "linux" or (has_egl and has_drivers) else list(MESA_PACKAGES)


def qt_failure(window: bool, detail: str) -> StoryboarderError:
    """The error that explains why Qt did not start, with the remedy."""
    if missing := missing_libraries(window):
        return StoryboarderError(
            f"Qt needs the system libraries {', '.join(missing)}; install them "
            f"(on Debian or Ubuntu: sudo apt-get install {' '.join(debian_packages(missing))})."
        )
    if window:
        return StoryboarderError(
            f"Cannot open a window ({detail}); start from a desktop, or use `storyboarder draft`, which needs none."
        )
    return StoryboarderError(f"Qt does not load ({detail}); install Storyboarder again.")


def give_way_to_the_window() -> None:
    """For a child process whose work the user is waiting for. On two cores it would otherwise delay repaints."""
    if sys.platform != "win32":  # Windows favours the foreground window by itself.
        os.nice(4)
