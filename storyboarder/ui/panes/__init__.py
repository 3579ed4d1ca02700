"""The panes of controls around the viewer."""
