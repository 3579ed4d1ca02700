"""CNSI in two configurations of the same networks, loss and loop: the shipped one, and the paper's."""
