"""Subtitle files. Times and cues stay, and sentences are shared out over them."""
