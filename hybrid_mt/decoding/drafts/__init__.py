"""Another engine's translations, as evidence for the search."""
