// stock_over_time: a level added up, or picked by MIN or MAX, across dates.
//
//   flags        SELECT sum(on_hand) FROM shelves WHERE counted_on >= '2026-03-01'
//   lets pass    SELECT sum(on_hand) FROM shelves WHERE counted_on = (SELECT max(counted_on) FROM shelves)
#include <algorithm>
#include <array>
#include <utility>

#include "meaning/checks.h"
#include "meaning/comparisons.h"
#include "meaning/vocabulary.h"

namespace martlet::meaning {
namespace {

constexpr std::size_t most_months = 600;
constexpr int longest_month = 31;

int most_days_in(mart::Grain grain) {
  constexpr std::array days{1, 7, longest_month, 92, 366};
  return days[std::to_underlying(grain)];
}

mart::Stock stock_of(const Analysis& analysis, const Factor& factor) {
  const auto id = factor.term.column_id();
  if (!id || factor.divides || factor.passage > Passage::summed) return mart::Stock::none;
  return analysis.mart().column(*id).stock;
}

// One stock, as one addend of one aggregate reads it.
class Reading {
 public:
  Reading(Analysis& analysis, const Site& aggregate, const Addend& addend, const Source& source)
      : analysis_(analysis),
        aggregate_(aggregate),
        addend_(addend),
        source_(source),
        table_(analysis.mart().tables[*source.table()]),
        grain_(analysis.grain(*aggregate.frame)),
        date_columns_(own_date_columns()) {}

  bool spans_dates() {
    return !date_columns_.empty() && !picks_rows_in_force() && !picks_each_things_date() && !has_one_date() &&
           !is_thinned() && !is_within_one_count() && analysis_.spend();
  }

  // Whether the aggregate keeps periods apart, by its groups or by the provisos of its addend.
  bool separates_periods() {
    const auto is_period = [&](Term key) {
      const auto columns = analysis_.table_columns(key);
      return std::ranges::any_of(columns,
                                 [&](Term column) {
                                   const mart::Column& described = analysis_.mart().column(*column.column_id());
                                   return is_time(described.type) || names_a_period(described.name);
                                 }) ||
             (columns.empty() && !grain_.fixes({}, grain_.value(key)));
    };
    const Frame& frame = *aggregate_.frame;
    return std::ranges::any_of(
               frame.block->group_by,
               [&](const bind::Output& key) { return is_period(analysis_.lineage().term(frame, key)); }) ||
           std::ranges::any_of(addend_.provisos, [&](const bind::Proviso& proviso) { return is_period(proviso.test); });
  }

 private:
  // Each row of a table with validity holds for a span, and a test of its range or flag picks among the spans.
  bool picks_rows_in_force() {
    if (!table_.validity) return false;
    if (table_.validity->key.empty()) return true;  // no two rows are of one thing
    const auto is_tested = [&](std::size_t column) {
      return analysis_.is_used(Term::of(source_, column), {Use::compared, Use::consulted});
    };
    const auto& current = table_.validity->current;
    return is_tested(table_.validity->range.start) || is_tested(table_.validity->range.end) ||
           (current &&
            std::ranges::any_of(current->references, [&](const auto& one) { return is_tested(one.column.column); }));
  }

  // (thing, date) IN (SELECT thing, max(date) …)
  bool picks_each_things_date() {
    return std::ranges::any_of(analysis_.sites_of(*source_.frame), [&](const Site* site) {
      const auto* in = site->as<sql::In>();
      const auto* parts = in != nullptr && !in->negated ? in->operand->as<sql::Collection>() : nullptr;
      const Frame* inner = parts != nullptr ? analysis_.lineage().subquery(*site->frame, *site->expr) : nullptr;
      if (inner == nullptr || inner->block->outputs.size() != parts->items.size()) return false;
      for (std::size_t i = 0; i < parts->items.size(); ++i) {
        const sql::Expr* picked = inner->block->outputs[i].expr;
        if (picked != nullptr && is_extreme(picked->as<sql::Call>()) &&
            is_date(analysis_.term(*site->frame, parts->items[i])))
          return true;
      }
      return false;
    });
  }

  // The table's time, or the foreign key that leads to it.
  [[nodiscard]] std::vector<std::size_t> own_date_columns() const {
    if (!table_.time) return {};
    if (table_.time->table == source_.table()) return {table_.time->column};
    const auto paths = analysis_.mart().paths(*source_.table(), table_.time->table);
    return paths.empty() ? std::vector<std::size_t>() : analysis_.mart().joins[paths.front().front()].from_columns;
  }

  // Whether a column says whose level a row holds, rather than when, or which row it is.
  [[nodiscard]] bool names_the_holder(std::size_t index) const {
    const mart::Column& column = table_.columns[index];
    if (std::ranges::contains(date_columns_, index) || is_time(column.type) || names_a_period(column.name))
      return false;
    if (std::ranges::contains(table_.unique_keys, std::vector{index})) return false;
    if (table_.label && table_.label->only_column() == mart::ColumnId{*source_.table(), index}) return false;
    const auto has_it = [&](const std::vector<std::size_t>& key) { return std::ranges::contains(key, index); };
    return column.type == Type::text || std::ranges::any_of(table_.unique_keys, has_it) ||
           is_foreign_key(analysis_.mart(), {*source_.table(), index});
  }

  // Each holder may have a date of its own, such as its latest.
  bool has_one_date() {
    Grain::Facts given = given_for(analysis_, aggregate_, addend_);
    if (analysis_.fixes(grain_, given, source_, date_columns_)) return true;
    for (std::size_t i = 0; i < table_.columns.size(); ++i) {
      if (names_the_holder(i)) given.push_back(grain_.value(Term::of(source_, i)));
    }
    return analysis_.fixes(grain_, given, source_, date_columns_) ||
           std::ranges::any_of(grain_.tables(), [&](const Source* other) { return is_dated_by(*other, given); });
  }

  // A parent that holds the time, or a calendar that is joined by it, with its day fixed.
  bool is_dated_by(const Source& other, const Grain::Facts& given) {
    if (other.table() == source_.table() || other.table() != table_.time->table) return false;
    return grain_.fixes(given, grain_.value(Term::of(other, table_.time->column)));
  }

  bool is_date(Term term) {
    const auto columns = analysis_.table_columns(term);
    return std::ranges::any_of(columns, [&](Term column) {
      return column.source == &source_
                 ? std::ranges::contains(date_columns_, column.column)
                 : grain_.equal(column, Term::of(source_, date_columns_.front())) ||
                       (column.column_id() == table_.time && table_.time->table != source_.table());
    });
  }

  // Whether the query picks one date of each period in a way that the grain cannot follow.
  bool is_thinned() {
    bool one_of_each_period = false;
    bool one_day = false;
    for_each_comparison_under(analysis_, *aggregate_.frame, [&](const Comparison& comparison) {
      const Term subject = analysis_.resolved(comparison.frame(), comparison.subject);
      const auto* rank = subject.as<sql::Call>();
      one_of_each_period = one_of_each_period || is_call(rank, {"row_number", "rank", "dense_rank"});
      if (!is_date(subject)) return;
      if (comparison.others.empty()) {
        one_of_each_period = true;
        return;
      }
      const Term other = analysis_.resolved(comparison.frame(), comparison.others.front());
      if (comparison.is_equality()) {
        one_day = one_day || (comparison.others.size() == 1 && is_day_part(subject));
        one_of_each_period = one_of_each_period || comparison.others.size() > 1 ||
                             (subject.source != nullptr && !analysis_.literal(other) && !other.column_id());
      } else if (other.column_id() == table_.time && other.source != &source_) {
        one_day = one_day || is_ruled_out(*other.source);  // no later row of the same table exists
      } else if (const Frame* inner = other.expr ? analysis_.lineage().subquery(*other.frame, *other.expr) : nullptr) {
        one_day = one_day || reaches_only_its_edge(comparison, *inner);
      }
    });
    return one_day || (one_of_each_period && separates_periods()) || has_period_end_flag();
  }

  // Whether rows are kept only where this other reading finds nothing.
  [[nodiscard]] bool is_ruled_out(const Source& other) const {
    const Frame* parent = other.frame->parent;
    if (grain_.is_absent(other) || other.only_filters) return true;
    return parent != nullptr && std::ranges::any_of(parent->conditions, [&](const bind::Condition& condition) {
             const auto* negation = condition.expr->as<sql::Unary>();
             return negation != nullptr && analysis_.lineage().subquery(*parent, *negation->operand) == other.frame;
           });
  }

  // On or after the last date of all, or on or before the first.
  [[nodiscard]] bool reaches_only_its_edge(const Comparison& comparison, const Frame& inner) const {
    const sql::Expr* found = inner.block->outputs.empty() ? nullptr : inner.block->outputs.front().expr;
    return found != nullptr && inner.conditions.empty() &&
           is_call(found->as<sql::Call>(), {comparison.is_lower_bound() ? "max" : "min"});
  }

  [[nodiscard]] bool is_day_part(Term term) const {
    return takes_date_part(analysis_, term, {"day", "dayofmonth", "dayofweek", "dow", "isodow", "weekday", "%d", "%w"});
  }

  bool has_period_end_flag() {
    return std::ranges::any_of(grain_.tables(), [&](const Source* source) {
      const auto& columns = analysis_.mart().tables[*source->table()].columns;
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!is_time(columns[i].type) && columns[i].stock == mart::Stock::none && names_a_period(columns[i].name) &&
            has_word(columns[i].name, {"end", "last", "first", "start"}) &&
            analysis_.is_used(Term::of(*source, i), {Use::compared, Use::consulted})) {
          return true;
        }
      }
      return false;
    });
  }

  // Whether the rows are bounded to one day, or to one month of a table that has one date a month.
  bool is_within_one_count() {
    std::optional<Date> first;
    std::optional<Date> last;
    bool by_month = false;
    for_each_comparison_under(analysis_, *aggregate_.frame, [&](const Comparison& comparison) {
      if (comparison.others.size() != 1) return;
      const Term subject = analysis_.resolved(comparison.frame(), comparison.subject);
      if (!is_date(subject) || !(is_required(*comparison.site) || is_proviso(*comparison.site))) return;
      by_month = by_month || (comparison.is_equality() && names_month(subject));
      const auto day = literal_day(analysis_, analysis_.term(comparison.frame(), comparison.others.front()));
      if (!day || grain_.unwrapped(subject).source == nullptr) return;
      if (comparison.is_lower_bound())
        first = std::max(first.value_or(*day), day->plus_days(comparison.op == sql::BinaryOp::greater ? 1 : 0));
      const Date end = day->plus_days(comparison.op == sql::BinaryOp::less ? -1 : 0);
      if (comparison.is_upper_bound()) last = std::min(last.value_or(end), end);
    });
    if (first && last && *last <= *first) return true;
    if (first && last && table_.grain && last->days - first->days < most_days_in(*table_.grain)) return true;
    for (const bind::Output& key : aggregate_.frame->block->group_by) {
      by_month = by_month || names_month(analysis_.lineage().term(*aggregate_.frame, key));
    }
    return (by_month || (first && last && last->days - first->days < longest_month)) && is_counted_monthly();
  }

  [[nodiscard]] bool is_proviso(const Site& site) const {
    return std::ranges::any_of(addend_.provisos, [&](const bind::Proviso& proviso) {
      const sql::Expr* test = proviso.test.expr;
      return test != nullptr && test->span.begin <= site.expr->span.begin && site.expr->span.end <= test->span.end;
    });
  }

  [[nodiscard]] bool names_month(Term term) const { return takes_date_part(analysis_, term, {"month", "mm", "%m"}); }

  [[nodiscard]] bool is_counted_monthly() const {
    if (!analysis_.may_name(*table_.time)) return false;
    const auto dates = analysis_.lookup().values(*table_.time, most_months);
    const auto in_same_month = [](const std::string& a, const std::string& b) {
      constexpr std::size_t year_and_month = 7;
      return a.substr(0, year_and_month) == b.substr(0, year_and_month);
    };
    return dates && dates->size() > 1 && std::ranges::adjacent_find(*dates, in_same_month) == dates->end();
  }

  Analysis& analysis_;
  const Site& aggregate_;
  const Addend& addend_;
  const Source& source_;
  const mart::Table& table_;
  Grain& grain_;
  std::vector<std::size_t> date_columns_;
};

// A sum over the number of dates is an average, a sum over a sum a weighted one, and the sum of ends less the sum of
// starts the change between the first date and the last.
bool is_averaged_or_netted(Analysis& analysis, const Site& sum) {
  for (const Site* site = &sum; site->parent != nullptr; site = site->parent) {
    const auto* binary = site->parent->as<sql::Binary>();
    if (binary == nullptr || (binary->op != sql::BinaryOp::divide && binary->op != sql::BinaryOp::subtract)) continue;
    const sql::Expr& other = *(binary->left == site->expr ? binary->right : binary->left);
    if (binary->op == sql::BinaryOp::divide) {
      // A power of ten only scales minor units.
      const auto number = analysis.literal(analysis.term(*sum.frame, &other));
      if (!number || number->find_first_not_of("0.", 1) != std::string_view::npos || !number->starts_with('1'))
        return true;
      continue;
    }
    const auto* call = other.as<sql::Call>();
    if (!is_sum(call) || call->filter != nullptr || !is_sum(site->as<sql::Call>())) continue;
    const auto kind = [&](const sql::Call& each) {
      const auto id = analysis.resolved(*sum.frame, first_argument(each)).column_id();
      return id ? analysis.mart().column(*id).stock : mart::Stock::none;
    };
    if (kind(*call) != mart::Stock::none && kind(*call) != kind(*sum.as<sql::Call>())) return true;
  }
  return false;
}

// End less start is a flow, and flows add up.
bool is_a_change(const Analysis& analysis, const Vector<Addend>& addends) {
  const auto has = [&](mart::Stock kind, bool subtracted) {
    return std::ranges::any_of(addends, [&](const Addend& addend) {
      return addend.subtracted == subtracted && std::ranges::any_of(addend.factors, [&](const Factor& factor) {
               return stock_of(analysis, factor) == kind;
             });
    });
  };
  const auto is_window = [](const Addend& addend) {
    return addend.subtracted && !addend.factors.empty() &&
           is_call(addend.factors.front().term.as<sql::Call>(), {"lag", "lead"});
  };
  return (has(mart::Stock::end, false) && has(mart::Stock::start, true)) ||
         (has(mart::Stock::start, false) && has(mart::Stock::end, true)) || std::ranges::any_of(addends, is_window);
}

// A branch of a UNION that reads a stock on one named day.
struct Snapshot {
  mart::ColumnId stock;
  Date day;
  std::vector<std::string> other_conditions;
};

std::optional<Snapshot> snapshot_of(Analysis& analysis, const Site& aggregate, const Addend& addend) {
  if (addend.factors.size() != 1 || addend.scaled || addend.subtracted || !addend.provisos.empty()) return std::nullopt;
  if (stock_of(analysis, addend.factors.front()) == mart::Stock::none) return std::nullopt;
  const Term level = addend.factors.front().term;
  const Frame& branch = *level.frame;
  if (&branch == aggregate.frame || !aggregate.frame->holds(branch)) return std::nullopt;
  // A condition further up may keep one branch only.
  for (const Frame* above = branch.parent; above != aggregate.frame->parent; above = above->parent) {
    if (!above->conditions.empty()) return std::nullopt;
  }
  const auto& time = analysis.mart().tables[*level.source->table()].time;
  std::optional<Date> day;
  std::vector<std::string> others;
  for (const bind::Condition& condition : branch.conditions) {
    const auto* equality = condition.expr->as<sql::Binary>();
    if (time && equality != nullptr && equality->op == sql::BinaryOp::equal &&
        analysis.term(branch, equality->left).column_id() == time) {
      day = literal_day(analysis, analysis.term(branch, equality->right));
    } else {
      others.push_back(lower(analysis.lineage().query().tree().source(condition.expr->span)));
    }
  }
  if (!day) return std::nullopt;
  return Snapshot{*level.column_id(), *day, std::move(others)};
}

// Whether an addend reads the same holders as the first one, on another day.
bool repeats_on_another_day(Analysis& analysis, const Site& aggregate, const Addend& first, const Addend& addend) {
  if (&first == &addend || !is_sum(aggregate.as<sql::Call>()) || aggregate.as<sql::Call>()->over != nullptr)
    return false;
  const auto a = snapshot_of(analysis, aggregate, first);
  const auto b = a ? snapshot_of(analysis, aggregate, addend) : std::nullopt;
  return a && b && a->stock == b->stock && a->day != b->day && a->other_conditions == b->other_conditions;
}

void report(Analysis& analysis, const Site& aggregate, mart::ColumnId id) {
  const mart::ColumnId time = *analysis.mart().tables[id.table].time;
  const bool at_end = analysis.mart().column(id).stock == mart::Stock::end;
  std::string message = cat(analysis.name(id), " is a level, and ", analysis.written(*aggregate.expr),
                            is_sum(aggregate.as<sql::Call>()) ? " adds it up" : " picks among its values",
                            " across dates; add it up on one date, the ", at_end ? "last" : "first", " of the period");
  if (analysis.may_name(time)) {
    const std::string& date = analysis.mart().column(time).name;
    message += cat(": keep the rows with ", date, " = (SELECT ", at_end ? "max(" : "min(", date, ") FROM ",
                   analysis.mart().tables[time.table].name, " WHERE the period), or group by ", date);
  }
  analysis.report(aggregate.expr->span, std::move(message));
}

void check_aggregate(Analysis& analysis, const Site& aggregate) {
  const auto* call = aggregate.as<sql::Call>();
  if (!is_sum(call) && !is_extreme(call)) return;
  const auto addends = addends_of(analysis, aggregate);
  if (is_a_change(analysis, addends)) return;
  for (const Addend& addend : addends) {
    for (const Factor& factor : addend.factors) {
      if (stock_of(analysis, factor) == mart::Stock::none || !analysis.spend()) continue;
      // The peak of each day's total is a figure of its own, and the inner sum is checked by itself.
      if (is_extreme(call) && factor.passage == Passage::summed) continue;
      Reading reading(analysis, aggregate, addend, *factor.term.source);
      const bool adds_days =
          repeats_on_another_day(analysis, aggregate, addends.front(), addend) && !reading.separates_periods();
      if (!adds_days && !reading.spans_dates()) continue;
      if (is_sum(call) ? is_averaged_or_netted(analysis, aggregate)
                       : has_word(analysis.question(), {"peak", "highest", "lowest", "largest", "smallest", "maximum",
                                                        "minimum", "max", "min"})) {
        return;
      }
      return report(analysis, aggregate, *factor.term.column_id());
    }
  }
}

}  // namespace

void check_stock_over_time(Analysis& analysis) {
  if (analysis.aggregates().empty()) return;
  if (!analysis.reads_column([](const mart::Column& column) { return column.stock != mart::Stock::none; })) return;
  for (const Site* aggregate : analysis.aggregates()) {
    if (!analysis.full()) check_aggregate(analysis, *aggregate);
  }
}

}  // namespace martlet::meaning
