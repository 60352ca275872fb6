"""Language codes, as people and tools spell them."""

import re


def base_language(code: str) -> str:
    """`pt` for `pt`, `PT`, `pt-BR` and `pt_BR.UTF-8`."""
    return _subtags(code)[0]


def closeness(code: str, other: str) -> int:
    """2 for the same code however it is spelled, 1 for the same base language, else 0."""
    return (base_language(code) == base_language(other)) + (_subtags(code) == _subtags(other))


def _subtags(code: str) -> list[str]:
    return re.split(r"[-_@.]", code.strip().lower())
