"""Phrase and reordering tables: building them, and their text and stored forms."""

from hybrid_mt.tables.building import build_tables
from hybrid_mt.tables.stored import compile_table, export_table

__all__ = ["build_tables", "compile_table", "export_table"]
