"""`Translator`, and the one pipeline that every kind of system shares."""
