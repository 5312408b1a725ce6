"""Draws labelled pages of text."""
