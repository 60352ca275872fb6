"""The `hybrid-mt` command. Its modules import what they call late, so that it starts fast."""

from hybrid_mt.cli.app import main

__all__ = ["main"]
