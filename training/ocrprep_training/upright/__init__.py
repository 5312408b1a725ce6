"""The network that tells upright text from upside-down text."""
