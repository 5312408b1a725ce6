"""Openly licensed real pages: from clones of their repositories to labelled pages."""
