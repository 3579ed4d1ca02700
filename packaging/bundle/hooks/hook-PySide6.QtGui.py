"""In place of the stock hook, whose plugins would bring in GTK and the graphics stack of embedded systems."""

from PyInstaller.utils.hooks.qt import add_qt6_dependencies

_UNUSED = ("libqgtk3", "egldeviceintegrations", "libqeglfs", "libqvnc", "libqlinuxfb", "libqvkkhr", "tuiotouch")

hiddenimports, _plugins, _translations = add_qt6_dependencies(__file__)
binaries = [(source, folder) for source, folder in _plugins if not any(part in source for part in _UNUSED)]
