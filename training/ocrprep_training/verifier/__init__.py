"""The network that tells text from what the detector mistakes for it."""
