"""The reader: a line of text in, its characters out."""
