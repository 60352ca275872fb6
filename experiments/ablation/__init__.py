"""Comparing systems on one task: running them, keeping their results, and reporting."""
