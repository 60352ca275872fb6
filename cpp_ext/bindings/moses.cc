// What Python needs to drive Moses, and the Moses feature's scorer, so that tests can play Moses.
#include <nanobind/stl/pair.h>

#include "bindings/bindings.h"
#include "constraints/markup_order.h"
#include "phrase_scorer.h"

namespace hybrid_mt {
namespace {

using Words = std::vector<std::string_view>;
using Links = std::vector<std::pair<size_t, size_t>>;

std::vector<moses::Text> texts(const Words& words) {
  std::vector<moses::Text> result;
  for (const auto word : words) result.push_back({word.data(), word.size()});
  return result;
}

struct OwnedHistory {
  moses::History view() { return {words.data(), words.size()}; }

  std::vector<uint32_t> words;
};

}  // namespace

void bind_moses(nb::module_& module) {
  using namespace moses;
  module.def("markup_walls", markup_walls, "tokens"_a);

  nb::class_<OwnedHistory>(module, "MosesHistory")
      .def("equals",
           [](OwnedHistory& one, OwnedHistory& other) { return one.view() == other.view(); })
      .def("hash", [](OwnedHistory& history) { return history.view().hash(); });

  nb::class_<Model>(module, "MosesModel")
      .def(nb::init<const char*, bool>(), "path"_a, "as_bilingual_nplm"_a)
      .def("start", [](const Model& model) {
        OwnedHistory history{std::vector<uint32_t>(model.history_length())};
        model.start(history.view());
        return history;
      });

  nb::class_<PhraseScorer>(module, "MosesScorer")
      .def(
          "__init__",
          [](PhraseScorer* self, const Model& model, const Words& sentence) {
            new (self) PhraseScorer(model, texts(sentence));
          },
          nb::keep_alive<1, 2>())
      .def("guess",
           [](PhraseScorer& scorer, size_t begin, size_t end, const Words& target, Links links) {
             return scorer.guess({begin, end, texts(target), std::move(links)});
           })
      .def("extend", [](PhraseScorer& scorer, uintptr_t number, size_t begin, size_t end,
                        const Words& target, Links links, bool last, OwnedHistory& before) {
        const void* key = reinterpret_cast<const void*>(number);
        const PhraseScorer::Phrase* phrase = scorer.find(key);
        if (!phrase) phrase = scorer.add(key, {begin, end, texts(target), std::move(links)});
        OwnedHistory after = before;
        const float score = scorer.extend(*phrase, last, before.view(), after.view());
        return std::pair(score, after);
      });
}

}  // namespace hybrid_mt
