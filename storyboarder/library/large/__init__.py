"""The large picture model, which judges again the pictures that the base model finds."""
