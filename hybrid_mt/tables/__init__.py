"""Phrase and reordering tables: building and combining them, and their text and stored forms."""

from hybrid_mt.tables.building import build_tables
from hybrid_mt.tables.combining import combine_tables
from hybrid_mt.tables.methods import Combination
from hybrid_mt.tables.stored import compile_table, export_table

__all__ = ["Combination", "build_tables", "combine_tables", "compile_table", "export_table"]
