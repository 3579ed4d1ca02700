"""Trains the face detector, on what a public detector finds in the training pictures."""
