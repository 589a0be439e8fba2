// One meaning of a stretch of a question.
#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "english/lexicon/names.h"
#include "english/lexicon/numbers.h"
#include "english/lexicon/periods.h"
#include "english/parse/evidence.h"
#include "query/bound_question.h"

namespace martlet::english {

using query::BoundQuestion;
using query::Comparison;
using query::Derivation;
using query::Filter;
using query::Function;
using query::Measure;
using query::MeasurePointer;
using query::Period;
using query::TimeGrain;

enum class Kind : std::uint8_t {
  // These are only parts of other phrases.
  number,  // `amounts`, `unit`
  bound,   // `op`, `amounts`, `unit`, `topic`: "over 5 kg"
  // A reading is a row of these.
  thing,      // `table`, `via`: "customers", "manager"
  attribute,  // `fields`: "price", "full name"
  figure,     // `measure`: "average price"
  condition,  // `filter`, and in `fields` what it tests
  period,     // `when`, and in `fields` the date that the wording chose
  threshold,  // `measure`, `op`, `limits`: "at least two orders"
  grouping,   // `fields` or `grain`: "by month"
  sort,       // `fields` or `measure`, `descending`
  extreme,    // the same, and `count`, `offset`: "the 3 cheapest"
  marker,     // `mark`: a word that changes how the others combine
  glue,       // `glue`: words that add nothing themselves
};
inline constexpr std::size_t kind_count = static_cast<std::size_t>(Kind::glue) + 1;

enum class Mark : std::uint8_t {
  none,
  negation,
  only,
  every,
  distinct,
  function,  // `count` is the Function
  than,      // `fields` or `measure`, `op`: compared with what follows
  same,      // `fields`: shared with what follows
  count,
  next,
  direction,
  sort,
  each,
  with_empty,
  included,  // `fields`, and perhaps `filter`: rows that a table's own filter would leave out
  all_time,
  by_date,
  output,
  all_columns,
  tally,       // "how many", of nothing named
  the_figure,  // whichever the question is about
  who,
  when,
  share,
  scale,
  versus,
  combined,
  change,
  step,
  running,
  rolling,
  rank,
  distribution,
  convert,
  rounded,
  recent,
  span,  // "how long", "how many days"
};

enum class Glue : std::uint8_t {
  nothing,
  idle,  // an article, a greeting
  request,
  which,
  be,
  have,
  with,
  whose,
  that,
  their,
  possessive,
  of,
  in,
  for_,
  among,
  from,
  to,
  by,
  as,
  and_,
  also,
  both,
  or_,
  but,
  comma,
  stop,
  light_verb,
  verb,
  noun,     // one that names nothing in particular: "information"
  unknown,  // a reading with such a word is offered, and never given as the answer
};
std::string_view name_of(Glue glue);

struct Phrase {
  Kind kind = Kind::glue;
  std::size_t first = 0;  // tokens
  std::size_t last = 0;
  std::string_view how;  // a finer class, which features name: "per" for a grouping, "bare" for a figure
  Mark mark = Mark::none;
  Glue glue = Glue::nothing;

  std::optional<TableId> table;
  std::optional<JoinId> via;
  std::vector<Field> fields;
  MeasurePointer measure;
  std::shared_ptr<const Filter> filter;
  std::shared_ptr<const PeriodMatch> when;
  std::optional<TimeGrain> grain;
  Comparison op = Comparison::equal;
  std::vector<Amount> amounts;
  std::optional<Unit> unit;
  std::vector<std::pair<Comparison, Value>> limits;
  std::string_view topic;
  std::optional<bool> descending;
  std::optional<std::size_t> count;
  std::size_t offset = 0;
  const Phrase* restricted_by = nullptr;  // a condition that its words imply, as "desserts" does for dishes

  bool plural = false;
  bool verb = false;
  bool names_table = false;  // its words name `table`, as those of "customer name" do
  bool denied = false;
  std::string_view doubt;  // what must be asked about before a reading with it can be the answer
  std::string remark;      // a note for the answer

  Evidence evidence;  // its own
  std::vector<const Phrase*> parts;
  double score = 0;  // with its parts

  [[nodiscard]] bool is(Mark other) const { return kind == Kind::marker && mark == other; }
  [[nodiscard]] const Field& field() const { return fields.at(0); }
  // What features call it: its kind, or for the kinds that behave unlike one another, its finer class.
  [[nodiscard]] std::string_view role() const;
  [[nodiscard]] bool means_the_same(const Phrase& other) const;

  // Calls `visit` for itself and all that it was made from.
  void walk(const auto& visit) const {
    visit(*this);
    for (const Phrase* part : parts) part->walk(visit);
  }
};

}  // namespace martlet::english
