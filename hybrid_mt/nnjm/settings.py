"""What a joint model looks like and how it is trained."""

from hybrid_mt import _native
from hybrid_mt.errors import InputError


def require_context(source_radius: int, history_length: int) -> None:
    _require_count("source_radius", source_radius, 0, _native.MAX_SOURCE_RADIUS)
    _require_count("history_length", history_length, 0, _native.MAX_HISTORY_LENGTH)


def _require_count(name: str, value: int, least: int, most: int) -> None:
    if not isinstance(value, int) or not least <= value <= most:
        raise InputError(
            f"the joint model's {name} must be a whole number from {least} to {most:,}, not {value}"
        )
