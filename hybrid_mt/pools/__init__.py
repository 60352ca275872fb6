"""Large corpora that are streamed once for each step, for selection and for cleaning."""
