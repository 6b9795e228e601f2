"""A second opinion on a cut, from a network that reads the result and no tree."""
