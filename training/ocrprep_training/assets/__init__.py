"""Fonts, pictures and word lists for the generator, taken from Debian packages."""
