import pytest

from hybrid_mt.backends.guarantees import keeps_codes
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.segment import Segment


@pytest.mark.parametrize(("line", "is_kept"), [('Click "Save"', False), ("Click [ ] it", True)])
def test_a_pair_that_had_words_may_not_come_out_empty(line, is_kept):
    source = with_codes(Segment((line,)), ("en", "fr"))
    assert keeps_codes(source, Segment(("Cliquer sur Enregistrer ", *source.codes))) is is_kept
