"""The packages that only pretrained models need."""

from importlib.util import find_spec

from hybrid_mt.errors import InputError


def require_packages(*names: str) -> None:
    if missing := [name for name in names if not find_spec(name)]:
        needs = " and ".join(missing)
        raise InputError(f"a pretrained model needs {needs}: pip install 'hybrid-mt[pretrained]'")
