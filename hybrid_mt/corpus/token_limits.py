"""Which tokenised pairs are worth training on. The limits are those usual with Moses."""

MAX_TOKENS = 80
MAX_LENGTH_RATIO = 9


def rejection(source_length: int, target_length: int) -> str | None:
    """The reason to skip a pair with these token counts, or None to keep it."""
    shorter, longer = sorted((source_length, target_length))
    if shorter == 0:
        return "empty"
    if longer > MAX_TOKENS:
        return f"over {MAX_TOKENS} tokens"
    if longer > MAX_LENGTH_RATIO * shorter:
        return f"length ratio over {MAX_LENGTH_RATIO}"
    return None
