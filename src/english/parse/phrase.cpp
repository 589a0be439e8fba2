#include "english/parse/phrase.h"

#include <algorithm>
#include <array>
#include <utility>

namespace martlet::english {
namespace {

template <class T>
bool same_content(const std::shared_ptr<const T>& one, const std::shared_ptr<const T>& other) {
  return one == other || (one && other && *one == *other);
}

}  // namespace

std::string_view name_of(Glue glue) {
  constexpr std::array names{"",     "idle",  "request",    "which", "be",   "have",   "with",  "whose",
                             "that", "their", "'s",         "of",    "in",   "for",    "among", "from",
                             "to",   "by",    "as",         "and",   "also", "both",   "or",    "but",
                             ",",    ".",     "light verb", "verb",  "noun", "unknown"};
  static_assert(names.size() == std::to_underlying(Glue::unknown) + 1);
  return names.at(std::to_underlying(glue));
}

std::string_view Phrase::role() const {
  switch (kind) {
    case Kind::number: return "number";
    case Kind::bound: return "bound";
    case Kind::thing: return verb ? "verb thing" : "thing";
    case Kind::attribute: return verb ? "verb attribute" : "attribute";
    case Kind::figure: return how.starts_with("bare") ? how : "figure";
    case Kind::condition: return how == "value" ? "value" : "condition";
    case Kind::period: return "period";
    case Kind::threshold: return "threshold";
    case Kind::grouping: return how == "by" ? "by group" : "each group";
    case Kind::sort: return how == "by" ? "by key" : "sort";
    case Kind::extreme: return measure ? "most of figure" : fields.empty() ? "most" : "most of field";
    case Kind::marker: return how;
    case Kind::glue: break;
  }
  return "glue";
}

bool Phrase::means_the_same(const Phrase& other) const {
  const auto plain = [](const Phrase& phrase) {
    return std::tie(phrase.kind, phrase.first, phrase.last, phrase.how, phrase.mark, phrase.glue, phrase.table,
                    phrase.via, phrase.fields, phrase.grain, phrase.op, phrase.limits, phrase.topic, phrase.descending,
                    phrase.count, phrase.offset, phrase.when, phrase.unit, phrase.restricted_by);
  };
  return plain(*this) == plain(other) && same_content(measure, other.measure) && same_content(filter, other.filter) &&
         std::ranges::equal(amounts, other.amounts, {}, &Amount::value, &Amount::value);
}

}  // namespace martlet::english
