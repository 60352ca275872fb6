"""Filling in PO and XLIFF files, with every other byte left as it was."""
