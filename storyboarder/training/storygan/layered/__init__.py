"""The generator of the stage, which paints a frame in layers, and the lessons that warm it up."""
