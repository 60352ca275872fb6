#include <nanobind/stl/optional.h>
#include <nanobind/stl/pair.h>
#include <nanobind/stl/tuple.h>

#include "bindings/bindings.h"
#include "constraints/term.h"
#include "lm/rhymes.h"
#include "tables/usual_translations.h"

namespace hybrid_mt {
namespace {

using Text = std::string_view;
using Rewrites = std::vector<std::tuple<Text, Text, Text, Text, float>>;

void make_term(Term* self, const std::vector<std::string>& accepted, const Rewrites& rewrites,
               std::optional<float> exception_score) {
  Term term{Wordings(accepted), {}, exception_score};
  for (const auto& own : rewrites) term.rewrites.push_back(std::make_from_tuple<Rewrite>(own));
  new (self) Term(std::move(term));
}

std::vector<float> scores_after(const NgramModel& model, const std::vector<Text>& before,
                                Text word) {
  std::vector<float> scores;
  const WordId id = model.index(word);
  if (id == model.unknown()) return scores;
  for (const Text own : before) {
    NgramModel::State state = model.empty_state();
    if (!own.empty()) model.score(state, model.index(own));
    scores.push_back(model.score(state, id));
  }
  return scores;
}

}  // namespace

void bind_terms(nb::module_& module) {
  nb::class_<Term>(module, "Term")
      .def("__init__", make_term, "accepted"_a, "rewrites"_a, "exception_score"_a.none(),
           "A rewrite is the old words, the new article, the form, its stand-ins and a score.");

  nb::class_<Rhymes>(module, "Rhymes")
      .def(nb::init<const NgramModel&>(), "model"_a, nb::keep_alive<1, 2>(), WithoutGil())
      .def_prop_ro("commonest", &Rhymes::commonest)
      .def("of", &Rhymes::of, "word"_a, "count"_a);

  module.def("usual_translations", usual_translations, "table"_a, "source"_a, "count"_a);
  module.def("scores_after", scores_after, "model"_a, "before"_a, "word"_a,
             "A word's log10 probability after each other word or none. Empty if it is unknown.");
}

}  // namespace hybrid_mt
