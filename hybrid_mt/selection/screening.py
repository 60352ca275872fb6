"""Dropping noise and test text from the pool, before it is scored."""

from hybrid_mt.cleaning.reasons import Reasons
from hybrid_mt.cleaning.sifting import sift, trusted_sample
from hybrid_mt.cleaning.soundness import BrokenError
from hybrid_mt.pools.usable import names
from hybrid_mt.selection.domain import Domain
from hybrid_mt.selection.inputs import Inputs


def screen(
    inputs: Inputs, domain: Domain | None, cleans: bool, seed: int, threads: int
) -> Reasons | None:
    """Marks what it drops as not usable in the pool. None if there was nothing to look for."""
    pool, exclusion, trusted = inputs.pool, inputs.exclusion(), None
    if not (cleans or exclusion):
        return None
    try:
        if cleans and domain and len(domain.sample.sides) == 2:
            name = names(inputs.samples)
            trusted = trusted_sample(domain.sample, name, pool.languages, seed, domain.rows)
        sifted = sift(
            pool, cleans=cleans, trusted=trusted, exclusion=exclusion, seed=seed, threads=threads
        )
    except BrokenError as error:
        raise error.offering_no_clean() from None
    return sifted.reasons
