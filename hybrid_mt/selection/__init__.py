"""Data selection: the part of a pool that is worth training on for a domain."""
