"""The studies of benchmark.py."""
