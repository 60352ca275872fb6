"""Telling good pairs from the noise of a crawl."""
