"""Data selection. Its public names are `hybrid_mt.select_data` and `hybrid_mt.Selection`."""
