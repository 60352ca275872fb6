"""The syntax of PO, XLIFF and TMX, for reading and for filling. The caller opens the files."""
