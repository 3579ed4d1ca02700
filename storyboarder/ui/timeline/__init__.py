"""The timeline under the viewer: the panels at their lengths, and the sound beneath them."""
