"""Sound: reading and storing it, mixing a board's clips, and the voices of the scratch read."""
