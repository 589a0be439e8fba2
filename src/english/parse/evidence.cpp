#include "english/parse/evidence.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "english/data.h"

namespace martlet::english {
namespace {

// FNV-1a. It passes over spaces, so a name has the hash of its parts.
std::uint64_t hashed(std::string_view text, std::uint64_t hash = 0xcbf29ce484222325) {
  for (const char letter : text) {
    if (letter != ' ') hash = (hash ^ static_cast<unsigned char>(letter)) * 0x100000001b3;
  }
  return hash;
}

std::uint64_t hashed(const Feature& feature) {
  return hashed(feature.second, hashed("|", hashed(feature.first, hashed("|", hashed(feature.what)))));
}

template <MartKind kind>
const Weights& fitted_for() {
  static const Weights weights(data::weights_tsv(), kind);
  return weights;
}

}  // namespace

std::string Feature::name() const { return cat(what, '|', first, '|', second); }

MartKind kind_of(const mart::Mart& mart) {
  if (!mart.description.empty() || !mart.segments.empty() || !mart.roles.empty()) return MartKind::written;
  const auto own = std::ranges::count_if(mart.tables, [](const mart::Table& table) { return !table.entity_of; });
  return own == 1 ? MartKind::one_table : MartKind::drafted;
}

std::string_view name_of(MartKind kind) {
  constexpr std::array names{"drafted", "one table", "written"};
  return names.at(std::to_underlying(kind));
}

Weights::Weights(std::string_view text, MartKind kind) {
  for (const std::string& line : split(text, '\n')) {
    const std::vector<std::string> parts = split(line, '\t');
    if (parts.size() != 5) continue;
    entries_[hashed(parts[4])] = {static_cast<float>(parse_double(parts[std::to_underlying(kind)]).value_or(0)),
                                  static_cast<float>(parse_double(parts[3]).value_or(0))};
  }
}

const Weights& Weights::fitted(MartKind kind) {
  switch (kind) {
    case MartKind::drafted: return fitted_for<MartKind::drafted>();
    case MartKind::one_table: return fitted_for<MartKind::one_table>();
    case MartKind::written: break;
  }
  return fitted_for<MartKind::written>();
}

Weights::Entry Weights::find(const Feature& feature) const {
  const auto found = entries_.find(hashed(feature));
  return found == entries_.end() ? Entry{} : found->second;
}

double Weights::rank(const Evidence& evidence) const {
  double score = -evidence.cost;
  for (const Feature& feature : evidence.features) score += rank(feature);
  return score;
}

std::string_view small_number(std::size_t number, std::size_t most) {
  return std::string_view("0123456789").substr(std::min({number, most, std::size_t{9}}), 1);
}

}  // namespace martlet::english
