"""The strip and the grid: the two views of a board's panels."""
