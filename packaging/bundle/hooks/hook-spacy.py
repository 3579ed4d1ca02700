"""In place of the stock hook, which also takes spaCy's tests and C sources."""

from PyInstaller.utils.hooks import collect_data_files, collect_submodules

datas = collect_data_files("spacy", excludes=["tests", "**/*.cpp", "**/*.c", "**/*.pyx", "**/*.pxd", "**/*.pyi"])
hiddenimports = [
    module
    for package in ("spacy", "spacy_legacy")  # a pipeline names its layers in a file, where no analysis sees them
    for module in collect_submodules(package, lambda name: ".tests" not in name)
]
