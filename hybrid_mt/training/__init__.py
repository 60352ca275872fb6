"""`train` and `tune`: the recipe and its stages."""
