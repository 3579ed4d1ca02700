"""Piper needs eSpeak NG's data. Its other data is for languages that our voices do not speak."""

from PyInstaller.utils.hooks import collect_data_files

datas = collect_data_files("piper", subdir="espeak-ng-data")
