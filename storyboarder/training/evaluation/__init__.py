"""How often stories find their own pictures, through the source that users run."""
