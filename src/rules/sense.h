// What a word of a question may stand for in the mart.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "bind/catalog.h"
#include "query/bound_question.h"

namespace martlet::rules {

using mart::ColumnId;
using mart::TableId;
using query::Field;
using query::Filter;
using query::Measure;
using query::Period;
using query::TimeGrain;

// How closely the words fit the name, the closest first.
enum class Fit : std::uint8_t {
  exact,    // a name or a synonym
  derived,  // without a customary start or end ("weight" for weight_kg), or in another form ("paid" for payments)
  partial,  // its last words
  general,  // by a synonym of general English
};

struct Sense {
  enum class Kind : std::uint8_t { ambiguity, metric, table, segment, role, field, value };
  Kind kind = Kind::table;
  std::size_t id = 0;  // of the ambiguity, metric or segment, or of a role's join
  TableId table = 0;
  Field field;                   // of a field or a value
  std::optional<Filter> filter;  // the rows that a segment or a value picks
  Fit fit = Fit::exact;
  bind::Access access = bind::Access::visible;
  bool names_a_row = false;           // a value of a label or a key
  bool categorical = false;           // a value among few
  std::string spelling;               // a value as it is stored
  std::vector<std::string> left_out;  // the roots of the words that a partial name lacks
};
using Senses = std::vector<Sense>;

inline bool is_value(const Sense& sense) { return sense.kind == Sense::Kind::value; }

}  // namespace martlet::rules
