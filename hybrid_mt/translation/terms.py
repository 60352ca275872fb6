"""The glossary's part in the pipeline."""

from dataclasses import replace

from hybrid_mt.backends.protocol import Candidate, Request, Result
from hybrid_mt.glossary.glossary import Glossary
from hybrid_mt.text.codes.finding import with_codes
from hybrid_mt.text.codes.layout import without_layout
from hybrid_mt.text.segment import Segment
from hybrid_mt.translation.planning import Piece, Task
from hybrid_mt.translation.restoring import with_layout
from hybrid_mt.translation.term_keeper import TermKeeper


def with_terms(piece: Piece, glossary: Glossary) -> Piece:
    if isinstance(piece, Result) or (isinstance(piece, Segment) and not piece.text.strip()):
        return piece
    if isinstance(piece, Segment):  # It has no prose, but a name such as "CO2" may be a term.
        sentence = without_layout(piece)
        demands = glossary.demands(sentence)
        coded = TermKeeper(glossary, sentence, demands).request(Request(sentence), demands.uses)
        return (
            with_layout(coded.sentence, piece, glossary.languages[1], False) if demands else piece
        )
    sentence = piece.request.sentence
    if not (demands := glossary.demands(sentence)) and not glossary.forbids_always:
        return piece
    keeper = TermKeeper(glossary, sentence, demands)
    return Task(piece.sentence, keeper.request(piece.request), keeper)


def with_term_warnings(result: Result, source: Segment, glossary: Glossary) -> Result:
    """For a stored translation, which is given as it was approved."""
    demands = glossary.demands(with_codes(source, glossary.languages))

    def warned(own: Candidate) -> Candidate:
        found = glossary.faults_in_text(demands, own.segment).warnings()
        return replace(own, warnings=tuple(dict.fromkeys([*own.warnings, *found])))

    return replace(result, candidates=list(map(warned, result.candidates)))
