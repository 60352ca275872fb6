"""Fetching, fine-tuning and running a pretrained Transformer. Importing this loads no torch."""
