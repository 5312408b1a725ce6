"""Trains, exports and scores the networks that ocrprep compiles in."""
