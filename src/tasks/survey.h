// What one caller can be asked about: the mart's tables, attributes and figures, with their names and their values.
// Values are read through the caller's session, and only from what the caller may read outright.
#pragma once

#include <cstdint>
#include <deque>
#include <map>
#include <memory>
#include <string>
#include <vector>

#include "query/bound_question.h"
#include "tasks/nouns.h"
#include "tools/session.h"

namespace martlet::tasks {

// A column, a computed dimension or a computed label.
struct Attribute {
  enum class Kind : std::uint8_t {
    identifier,  // names one row
    category,
    flag,
    amount,
    date,
    other,  // can only be shown
  };
  query::Field field;
  mart::TableId table = 0;
  Kind kind = Kind::other;
  bind::Access access = bind::Access::visible;
  Words names;       // where its table is understood
  Words full_names;  // where it is not
  bool is_label = false;
  bool is_unit = false;
  bool in_filter = false;  // its table's `filter` reads it
  bool additive = false;   // of an amount
  bool in_minor_units = false;
  bool in_several_units = false;

  bool has_nulls = false;
  bool has_twins = false;  // two values differ only in case, accents or spaces
  std::size_t distinct = 0;
  std::vector<Value> values;  // those that a question can name beyond doubt
  double low = 0;             // of an amount
  double high = 0;
  bool whole = false;
  Date first;  // of a date
  Date last;

  [[nodiscard]] bool visible() const { return access == bind::Access::visible; }
};

struct Entity {
  mart::TableId table = 0;
  bool visible = false;
  Words nouns;  // for one row
  std::size_t rows = 0;
  bool filtered = false;  // not all its rows count in metrics
  std::vector<const Attribute*> attributes;
  const Attribute* name = nullptr;  // what a list of its rows shows
  // Itself and each table that it joins up to in one plain way, with whether every row has a partner there.
  std::map<mart::TableId, bool> reach;
};

struct NamedMeasure {
  query::Measure measure;
  Words names;
  std::vector<mart::TableId> tables;
  bool visible = true;
  bool additive = false;
  bool needs_period = false;
  bool minor = false;   // an extreme, or of a column that the metrics already read: it is only asked for on its own
  bool scaled = false;  // a bare number would not say how much: it is in minor units, or a percentage
  const Attribute* amount = nullptr;  // what it aggregates, unless it is a metric or a count
  const Attribute* unit = nullptr;    // must be fixed before it has a value
  const Attribute* clock = nullptr;   // the date that its periods follow
};

// Immutable once made, and may be shared between threads. Nothing hidden is in it.
struct Survey {
  std::shared_ptr<tools::Session> session;
  std::deque<Attribute> attributes;
  std::vector<Entity> entities;  // by TableId
  std::vector<NamedMeasure> metrics;
  std::vector<NamedMeasure> aggregates;  // counts, sums and the like that no metric names
  Words notes;                           // what could not be read

  [[nodiscard]] const Attribute* attribute(mart::ColumnId column) const;
};

// `open` is a policy that sees the whole mart (gold.h).
Result<std::unique_ptr<const Survey>> survey(std::shared_ptr<tools::Session> session, const policy::Policy& open,
                                             const Nouns& nouns);

}  // namespace martlet::tasks
