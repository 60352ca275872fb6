"""Corpora whose records hold more than their text: JSONL, Parquet, Arrow and wide tables."""
