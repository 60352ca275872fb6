#pragma once

#include "constraints/span_order.h"
#include "search/option_chart.h"
#include "search/settings.h"
#include "search/stack.h"

namespace hybrid_mt {

// Beam search over one sentence. Stack n covers n source words, so the last holds the translations.
std::vector<Stack> search(const OptionChart& chart, const SpanOrder& order, Scorers& scorers,
                          const SearchSettings& settings, bool keep_alternatives);

}  // namespace hybrid_mt
