"""Recipes that chain the stages, and the system folder."""
