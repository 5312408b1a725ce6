"""The network that finds lines and words."""
