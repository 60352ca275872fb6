"""The companion neural system, which adapts to each sentence from a memory."""
