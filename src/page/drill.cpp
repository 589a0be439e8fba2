#include "page/drill.h"

#include <algorithm>

#include "base/text.h"
#include "language/calendar.h"
#include "page/topics.h"
#include "query/calendar.h"
#include "query/describe/wording.h"
#include "query/resolve/resolve.h"
#include "query/tables.h"
#include "tools/answer_question.h"
#include "tools/read_form.h"

namespace martlet::page {
namespace {

using query::BoundQuestion;
using query::Derivation;
using query::Field;
using query::Filter;
using query::Group;
using query::Measure;
using query::Term;
using query::TimeGrain;

constexpr std::size_t most_breakdowns = 6, most_columns_behind = 16, most_rows_searched = 100'000;

// The columns that tell a group's rows apart, where it is a table's row and the caller may read its key.
std::vector<Field> keys_of(const Group& group, const policy::Policy& policy) {
  const auto* entity = group.field ? std::get_if<Field::Entity>(&group.field->target) : nullptr;
  std::vector<Field> keys;
  for (const std::size_t column :
       entity != nullptr ? query::key_of(policy.mart().tables[entity->table]) : std::vector<std::size_t>()) {
    if (policy.column_access({entity->table, column}) != bind::Access::visible) return {};
    keys.push_back({mart::ColumnId{entity->table, column}, group.field->via});
  }
  return keys;
}

// The same question, with what tells its groups apart before its own columns.
BoundQuestion with_keys(BoundQuestion question, const policy::Policy& policy) {
  std::vector<Term> terms;
  for (std::size_t i = 0; i < question.groups.size(); ++i) {
    const std::vector<Field> keys = keys_of(question.groups[i], policy);
    for (const Field& key : keys) terms.push_back({key});
    if (keys.empty()) terms.push_back({Term::OfGroup{i}});
  }
  const auto add = [&](const Term& term) {
    if (!std::ranges::contains(terms, term)) terms.push_back(term);
  };
  std::ranges::for_each(question.columns, add);
  for (std::size_t i = 0; question.columns.empty() && i < question.groups.size(); ++i) add({Term::OfGroup{i}});
  for (std::size_t i = 0; question.columns.empty() && i < question.measures.size(); ++i) add({Term::OfMeasure{i}});
  question.columns = std::move(terms);
  return question;
}

// Sums of doubles differ in their last digits from one run to the next.
bool holds_all(const Row& row, const Json& cells) {
  return std::ranges::all_of(cells.items(), [&](const Json& cell) {
    return std::ranges::any_of(row, [&](const Value& value) {
      const auto number = cell.is(Json::Kind::number) ? to_double(value) : std::nullopt;
      return number ? std::abs(*number - cell.number().value_or(0)) <= std::abs(*number) * 1e-9
                    : Json::of(value) == cell;
    });
  });
}

// A metric's `where` is SQL. Equalities, ranges and lists of values read the same as a form's conditions.
std::optional<std::vector<Filter>> filters_of(const mart::Aggregation& metric, mart::TableId table,
                                              tools::Session& session) {
  if (!metric.where) return std::vector<Filter>();
  const std::string form =
      cat(query::form_text(query::form_of({.listing = table}, session.policy())), " where ", metric.where->text());
  auto read = tools::read_form(session, form, tools::Asker::form);
  if (!read) return std::nullopt;
  for (const Filter& filter : std::vector(read->filters)) {
    if (const auto* test = std::get_if<Filter::OneOf>(&filter.test); test != nullptr && filter.negated)
      read->filters.push_back({Filter::IsNull{test->field}, true});  // as SQL's <> leaves nulls out
  }
  return std::move(read->filters);
}

class Narrowing {
 public:
  Narrowing(const BoundQuestion& whole, tools::Session& session)
      : whole_(whole),
        policy_(session.policy()),
        mart_(session.mart()),
        narrowed_{.measures = whole.measures, .filters = whole.filters, .period = whole.period, .time = whole.time} {
    if (!has_plain_figures(whole)) narrowed_.measures = plain_figures();
  }

  Status to(const Row& row) {
    std::size_t at = 0;
    for (const Group& group : whole_.groups) {
      const std::vector<Field> keys = keys_of(group, policy_);
      for (const Field& key : keys) keep(key, row[at++]);
      if (keys.empty() && !group.grain) keep(*group.field, row[at++]);
      if (keys.empty() && group.grain) TRY(keep_time(group, row[at++]));
    }
    return {};
  }

  [[nodiscard]] std::vector<Edit> breakdowns() const {
    std::vector<Group> groups;
    const auto& period = narrowed_.period;
    const bool is_short = period && period->start && period->end && *period->end <= period->start->plus_days(31);
    if (!query::times_of(whole_, mart_).empty() && finer_)
      groups.push_back({.grain = is_short ? TimeGrain::day : *finer_});
    for (const Grouping& grouping : groupings_for(query::subject_table(whole_, mart_), policy_)) {
      const auto is_fixed = [&](const Filter& filter) {
        const auto* test = std::get_if<Filter::OneOf>(&filter.test);
        return test != nullptr && !filter.negated && test->values.size() == 1 &&
               (test->field == grouping.field ||
                (is_key(test->field) &&
                 query::leads_to(query::table_of(test->field, mart_), query::table_of(grouping.field, mart_), mart_)));
      };
      if (std::ranges::none_of(narrowed_.filters, is_fixed)) groups.push_back({grouping.field});
    }
    std::vector<Edit> edits;
    for (const Group& group : groups) {
      edits.push_back({"by " + query::Wording(policy_, narrowed_).group(group), narrowed_});
      edits.back().question.groups = {group};
      if (!group.grain) edits.back().question.order = {{{Term::OfMeasure{0}}, true}};
    }
    return edits;
  }

  // Where a listing cannot say a metric's own filter, the text says that it shows more.
  [[nodiscard]] Edit rows_behind(tools::Session& session) const {
    const Measure& measure = narrowed_.measures.front();
    const mart::TableId table = query::subject_table(whole_, mart_);
    BoundQuestion listing{
        .listing = table, .filters = narrowed_.filters, .period = measure.period ? measure.period : narrowed_.period};
    listing.filters.append_range(measure.filters);
    if (const auto times = query::times_of(whole_, mart_); listing.period && !times.empty())
      listing.time = times.front();
    for (std::size_t i = 0; i < mart_.tables[table].columns.size() && listing.columns.size() < most_columns_behind;
         ++i) {
      if (policy_.column_access({table, i}) == bind::Access::visible)
        listing.columns.push_back({Field{mart::ColumnId{table, i}}});
    }
    const auto* named = std::get_if<Measure::Named>(&measure.kind);
    const auto* aggregation =
        named != nullptr ? std::get_if<mart::Aggregation>(&mart_.metrics[named->metric].definition) : nullptr;
    const auto own = aggregation != nullptr ? filters_of(*aggregation, table, session) : std::nullopt;
    if (own) listing.filters.append_range(*own);
    const bool is_exact = named == nullptr || (own && aggregation->stock == mart::Stock::none &&
                                               mart_.metrics[named->metric].over_time.index() == 0);
    return {is_exact ? "the rows behind it"
                     : cat("all its ", query::Wording(policy_, table).rows(table), ", counted or not"),
            listing};
  }

 private:
  [[nodiscard]] bool is_key(const Field& field) const {
    const auto* column = std::get_if<mart::ColumnId>(&field.target);
    return column != nullptr && query::key_of(mart_.tables[column->table]) == std::vector{column->column};
  }

  // A share or a rank of one row says nothing, so its own figure is broken down.
  [[nodiscard]] std::vector<Measure> plain_figures() const {
    const Measure* measure = &whole_.measures.front();
    for (const Measure* inner = measure; inner != nullptr;) {
      measure = inner;
      inner = std::visit(
          [](const auto& kind) -> const Measure* {
            if constexpr (requires { kind.of.get(); }) return kind.of.get();
            if constexpr (requires { kind.left.get(); }) return kind.left.get();
            return nullptr;
          },
          measure->kind);
    }
    return {*measure};
  }

  void keep(const Field& field, const Value& value) {
    const auto column = query::column_of(field, mart_);
    if (is_null(value) || (column && mart_.column(*column).null_label == to_text(value))) {
      narrowed_.filters.push_back({Filter::IsNull{field}});
    } else {
      narrowed_.filters.push_back({Filter::OneOf{field, {value}}});
    }
  }

  Status keep_time(const Group& group, const Value& value) {
    const auto times = query::times_of(whole_, mart_);
    if (!group.field && times.empty()) return bad_input("that row has no date to go by");
    const Field date = group.field ? *group.field : Field{times.front()};
    const TimeGrain grain = group.grain.value_or(TimeGrain::day);
    const auto first = Date::parse(to_text(value).substr(0, 10));
    if (is_null(value)) {
      keep(date, value);
    } else if (grain == TimeGrain::hour_of_day) {
      keep(query::derived({Derivation::DatePart{Derivation::DatePart::Part::hour, date}}), value);
    } else if (grain == TimeGrain::day_of_week) {
      std::int64_t day = 1;
      while (day < 7 && language::weekday_name(static_cast<int>(day) - 1) != to_text(value)) ++day;
      keep(query::derived({Derivation::DatePart{Derivation::DatePart::Part::weekday, date}}), day);
    } else if (!first) {
      return bad_input("that row has no date to go by");
    } else {
      const query::Period step{first, query::stepped(*first, grain, 1)}, asked = narrowed_.period.value_or(step);
      if (group.field) narrowed_.filters.push_back({Filter::During{date, step}});
      if (!group.field)
        narrowed_.period = {std::max(step.start, asked.start), std::min(step.end, asked.end ? asked.end : step.end)};
      finer_ = grain == TimeGrain::day ? std::nullopt
                                       : std::optional(grain <= TimeGrain::month ? TimeGrain::day : TimeGrain::month);
    }
    return {};
  }

  const BoundQuestion& whole_;
  const policy::Policy& policy_;
  const mart::Mart& mart_;
  BoundQuestion narrowed_;
  std::optional<TimeGrain> finer_ = TimeGrain::month;
};

}  // namespace

Result<std::vector<Edit>> drills_into(const BoundQuestion& question, const Json& cells, std::size_t nth,
                                      tools::Session& session, const std::atomic<bool>& cancel) {
  if (!can_be_drilled(question)) return bad_input("only a row of figures can be broken down");
  Narrowing narrowing(question, session);
  if (!question.groups.empty()) {
    const auto run = [&](const std::string& sql) {
      return tools::answer_with(session, sql,
                                {.meaning_checks = false, .max_rows = most_rows_searched, .cancel = &cancel});
    };
    tools::Answer keyed =
        tools::answer_question(session, with_keys(question, session.policy()), tools::Asker::form, run);
    if (keyed.outcome != tools::Outcome::answered) return bad_input(keyed.message);
    std::erase_if(keyed.result.rows, [&](const Row& row) { return !holds_all(row, cells); });
    if (nth >= keyed.result.rows.size()) return bad_input("the data has changed since that answer, so ask again");
    TRY(narrowing.to(keyed.result.rows[nth]));
  }
  std::vector<Edit> edits = answerable(narrowing.breakdowns(), session);
  edits.resize(std::min(edits.size(), most_breakdowns));
  edits.append_range(answerable({narrowing.rows_behind(session)}, session));
  return edits;
}

}  // namespace martlet::page
