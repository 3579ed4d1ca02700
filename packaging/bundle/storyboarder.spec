# PyInstaller's recipe for all three systems. Run it through build.py, which gives it an environment without torch.
import sys
from importlib.metadata import version
from pathlib import Path

from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata
from PySide6.QtGui import QImage, QPainter
from PySide6.QtSvg import QSvgRenderer

from storyboarder.inference import english
from storyboarder.paths import RESOURCES
from storyboarder.progress import silent

sys.path.append(SPECPATH)
import licences

UNUSED = ["torch", "torchvision", "transformers", "tkinter", "pytest", "hypothesis", "pip", "spdx"]
UNUSED += ["mypy", "PySide6.QtQml", "PySide6.QtQuick", "PySide6.QtTest", "PySide6.QtNetwork", "readline"]

pipeline = english.install(silent)
if pipeline is None:
    sys.exit("spaCy's English pipeline cannot be fetched; set STORYBOARDER_SPACY to a copy.")

icon = str(Path(workpath, "icon.png"))  # PyInstaller makes the .ico and the .icns from it.
image = QImage(1024, 1024, QImage.Format.Format_ARGB32)
image.fill(0)
with QPainter(image) as painter:
    QSvgRenderer(str(RESOURCES / "icon.svg")).render(painter)
image.save(icon)

data = [(str(pipeline), "storyboarder/bundled/models/en_core_web_sm"), *copy_metadata("storyboarder", recursive=True)]
for package in ("storyboarder", "font_source_sans_pro", "py3langid", "qtawesome"):
    data += collect_data_files(package)
analysis = Analysis(
    ["launch.py"],
    datas=data,
    hiddenimports=[*collect_submodules("storyboarder"), "qtawesome", "_cffi_backend"],  # miniaudio's C imports it.
    hookspath=[str(Path(SPECPATH, "hooks"))],
    excludes=UNUSED,
    # These are never imported, but looked for as files.
    module_collection_mode={"storyboarder.story.formats.pdf_words": "pyz+py", "qtawesome": "pyz+py"},
)
# Mesa comes from the user's system, and does not load beside a C++ library that is older than that system's own.
binaries = [entry for entry in analysis.binaries if entry[0] != "libstdc++.so.6"]
data = [entry for entry in analysis.datas if not entry[0].endswith("direct_url.json")]  # It names the checkout.
modules = PYZ(analysis.pure)


def program(name, **options):
    return EXE(modules, analysis.scripts, exclude_binaries=True, name=name, upx=False, **options)


if sys.platform == "win32":  # A program there either has a console or has none.
    programs = [program("storyboarder", icon=icon), program("storyboarder-window", icon=icon, console=False)]
elif sys.platform == "darwin":
    programs = [program("storyboarder", console=False)]  # Qt receives double-clicked files as events.
else:
    programs = [program("storyboarder")]

notices = licences.gather(Path(workpath, "licences"), [Path(source) for _, source, _ in binaries], pipeline)
data += [(str(file.relative_to(workpath)), str(file), "DATA") for file in notices]
folder = COLLECT(*programs, binaries, data, name="storyboarder", upx=False)

if sys.platform == "darwin":
    board = "app.storyboarder.board"
    BUNDLE(
        folder,
        name="Storyboarder.app",
        icon=icon,
        bundle_identifier="app.storyboarder",
        version=version("storyboarder"),
        info_plist={
            "NSHighResolutionCapable": True,
            "NSMicrophoneUsageDescription": "Storyboarder records the lines and sounds that you perform.",
            "CFBundleDocumentTypes": [
                {"CFBundleTypeName": "Storyboard", "CFBundleTypeRole": "Editor", "LSItemContentTypes": [board]}
            ],
            "UTExportedTypeDeclarations": [
                {
                    "UTTypeIdentifier": board,
                    "UTTypeDescription": "Storyboard",
                    "UTTypeConformsTo": ["public.data"],
                    "UTTypeTagSpecification": {"public.filename-extension": ["sbrd"]},
                }
            ],
        },
    )
