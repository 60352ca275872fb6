"""The kinds of system. Each turns prepared sentences and their evidence into candidates."""
