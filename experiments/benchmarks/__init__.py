"""Speed and memory beside peers, through the public commands and names alone."""
