"""What every reader of a zip asks of its members. Each has its own limits on their sizes."""

from zipfile import ZIP_DEFLATED, ZIP_STORED, ZipInfo

_ENCRYPTED = 1


def is_encrypted(member: ZipInfo) -> bool:
    return bool(member.flag_bits & _ENCRYPTED)


def unpacks_in_pieces(member: ZipInfo) -> bool:
    """With any other method, one read may unpack far more than the size that is stated."""
    return member.compress_type in (ZIP_STORED, ZIP_DEFLATED)
