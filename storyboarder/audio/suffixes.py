"""The endings of the audio files that can be imported. The window needs these before it needs FFmpeg."""

SUFFIXES = (".wav", ".mp3", ".m4a", ".flac", ".aif", ".aiff", ".aac", ".caf", ".ogg", ".opus")
