"""The files in which programs keep their messages in one language."""
