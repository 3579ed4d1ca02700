"""The parts of an export for an editor: its stills, its sound, and a writer for each format of timeline."""
