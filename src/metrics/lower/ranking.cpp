// Sorts rows, cuts them, and arranges for a tie at the cut to be reported.
#include "metrics/lower/ranking.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "base/text.h"
#include "language/calendar.h"
#include "metrics/text/spelling.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/rules/names.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

// "shops.id" gives "shops_id", and anything longer "sort_key".
std::string key_name(const Sql& key) {
  return key.text.contains('(') || key.text.contains(' ') ? "sort_key" : snake_case(key.text);
}

class Cut {
 public:
  Cut(Job& job, Ranking ranking, const BoundQuestion& query, Purpose purpose, Statement& statement)
      : job_(job),
        ranking_(std::move(ranking)),
        query_(query),
        purpose_(purpose),
        statement_(statement),
        whole_(ranking_.asked) {
    whole_.add(ranking_.tie_breaks);
    may_tie_ = !ranking_.asked.keys.empty() && (!ranking_.unique || whole_.keys.size() > ranking_.asked.keys.size());
  }

  void apply() {
    const bool keeps_ties = may_tie_ && query_.limit == 1;
    if (may_tie_ && has_cut(query_) && purpose_ != Purpose::value)
      keeps_ties ? report_shared_place() : report_cut_tie();
    // A row with nothing to be ranked by has no place.
    if (query_.limit == 1 && !ranking_.asked.keys.empty() && ranking_.asked.keys.front().value.nullable)
      keep_ranked(statement_.select);
    if (keeps_ties) return by_place(window("dense_rank", ranking_.asked));
    if (query_.offset != 0 || (query_.limit && !ranking_.partition.empty()))
      return by_place(window("row_number", whole_));
    statement_.select.limit = query_.limit;
    if (purpose_ == Purpose::answer || query_.limit) whole_.apply_to(statement_, job_);
  }

 private:
  void keep_ranked(Select& select) const {
    add_null_test(select, !select.group_by.empty(), ranking_.asked.keys.front().value, false, job_.dialect);
  }

  [[nodiscard]] Sql window(std::string_view function, Sorting order) const {
    for (Sorting::Key& key : order.keys) key.value = after_grouping(key.value, statement_.select, job_.dialect);
    return over(cat(function, "()"), ranking_.partition, order.clause(job_.dialect));
  }

  void by_place(Sql place) {
    Sorting sorting = ranking_.partitions;
    const Sorting by_place{{{place}}};
    sorting.add(query_.limit == 1 ? ranking_.tie_breaks : by_place);
    Exports exports = exports_of(job_, statement_, "ranked");
    exports.value(place, "place");
    if (purpose_ != Purpose::answer) sorting = {};
    for (Sorting::Key& key : sorting.keys) exports.value(key.value, key_name(key.value));
    close(exports, statement_);
    std::vector<Sql>& tests = statement_.select.where;
    if (query_.limit == 1) tests.push_back(compared(place, "=", {cat(query_.offset + 1)}));
    if (query_.limit != 1 && query_.offset != 0) tests.push_back(compared(place, ">", {cat(query_.offset)}));
    if (query_.limit > 1 || query_.limit == 0)
      tests.push_back(compared(place, "<=", {cat(query_.offset + *query_.limit)}));
    sorting.apply_to(statement_, job_);
  }

  // A query for a row that ties with the one before it, and meets `test`.
  [[nodiscard]] std::string tie_where(std::string_view test) const {
    Select places = statement_.select;
    places.items = {{window("dense_rank", ranking_.asked), "place"},
                    {window("rank", ranking_.asked), "first_of_tie"},
                    {window("row_number", ranking_.asked), "number"}};
    keep_ranked(places);
    return cat("SELECT 1 FROM ", bracketed(text_of(places, job_.dialect)),
               " AS places\nWHERE number > first_of_tie AND ", test, "\nLIMIT 1");
  }

  void report_shared_place() {
    const std::string place = query_.offset == 0 ? "first place" : cat("place ", query_.offset + 1);
    const bool shown = purpose_ == Purpose::answer;
    job_.add_probe({.sql = shown && ranking_.partition.empty() ? "" : tie_where(cat("place = ", query_.offset + 1)),
                    .least_rows = shown ? 2U : 0U,
                    .sentence = cat("Several tie for ", place, ranking_.partition.empty() ? "" : " in some groups",
                                    ", and all of them are ", shown ? "shown." : "counted.")});
  }

  void report_cut_tie() {
    std::vector<std::string> cuts;
    if (query_.offset != 0) cuts.push_back(cat(query_.offset + 1));
    if (query_.limit) cuts.push_back(cat(query_.offset + *query_.limit + 1));
    const bool full_only = purpose_ == Purpose::answer && query_.offset == 0;
    job_.add_probe({.sql = tie_where(cat("number IN (", join(cuts, ", "), ')')),
                    .least_rows = full_only ? *query_.limit : 0,
                    .sentence = cat(query_.offset == 0 ? cat("The first ", *query_.limit, " cut") : "These places cut",
                                    " through a tie: others rank the same and are left out.")});
  }

  Job& job_;
  Ranking ranking_;
  const BoundQuestion& query_;
  Purpose purpose_;
  Statement& statement_;
  Sorting whole_;
  bool may_tie_ = false;
};

// By its listed values or its name, if it is a column, and else by the SQL that makes it.
bool names_one_of(std::span<const std::string_view> starts, std::initializer_list<std::string_view> signs,
                  const Field& field, const mart::Mart& mart) {
  const auto has_sign = [&](const std::string& text) {
    return std::ranges::any_of(signs, [&](std::string_view sign) { return text.contains(sign); });
  };
  if (const auto id = column_of(field, mart)) {
    const mart::Column& column = mart.column(*id);
    const auto is_one = [&](const mart::ListedValue& value) {
      return std::ranges::contains(starts, lower(value.text).substr(0, 3),
                                   [](std::string_view name) { return name.substr(0, 3); });
    };
    if (column.type != Type::text) return false;
    return column.values.size() > 2 ? std::ranges::all_of(column.values, is_one)
                                    : has_sign(join(name_words(column.name), ""));
  }
  const auto* computed = std::get_if<Field::Computed>(&field.target);
  return computed && has_sign(lower(mart.dimensions[computed->dimension].sql.text()));
}

}  // namespace

void Sorting::add(const Sql& value, bool descending) {
  if (!std::ranges::contains(keys, value, &Key::value)) keys.push_back({value, descending});
}

void Sorting::add(const Sorting& more) {
  for (const Key& key : more.keys) add(key.value, key.descending);
}

std::vector<std::string> Sorting::clause(Dialect dialect, const Select& select) const {
  const std::vector<Select::Item>& items = select.items;
  std::vector<std::string> parts;
  for (const auto& [value, descending] : keys) {
    const auto item = std::ranges::find(items, value, &Select::Item::value);
    const bool is_aliased = item != items.end() && !item->alias(dialect).empty();
    const std::string key = is_aliased ? item->alias(dialect) : value.text;
    parts.push_back(dialect->spelling.ordering(after_grouping(value, select, dialect), key, descending, false));
  }
  return parts;
}

void Sorting::apply_to(Statement& statement, const Job& job) const {
  std::vector<Select::Item>& items = statement.select.items;
  // In Trino's ORDER BY, a column of the result hides a table of the same name.
  const std::string sorted = job.dialect->names.aliases_in_order_by == sql::Names::OrderAliases::before_columns
                                 ? lower(" " + join(clause(job.dialect, statement.select), " "))
                                 : "";
  for (std::size_t i = 0; i < items.size(); ++i) {
    const std::string qualifier = lower(job.identifier(items[i].name)) + ".";
    if (!sorted.contains(" " + qualifier) && !sorted.contains("(" + qualifier)) continue;
    items[i].name += statement.columns[i].is_measure ? "_value" : "_name";
    statement.columns[i].name = items[i].name;
  }
  statement.select.order_by = clause(job.dialect, statement.select);
}

void apply(Job& job, Ranking ranking, const BoundQuestion& query, Purpose purpose, Statement& statement) {
  Cut(job, std::move(ranking), query, purpose, statement).apply();
}

std::optional<Sql> calendar_order(const Field& field, const Sql& value, const mart::Mart& mart) {
  const bool days =
      names_one_of(language::weekdays, {"weekday", "dayofweek", "dayname", "'tue", "'%a'", "'fmday'"}, field, mart);
  if (!days && !names_one_of(language::months, {"monthname", "'feb", "'%b'", "'fmmonth'"}, field, mart))
    return std::nullopt;
  const std::span<const std::string_view> starts =
      days ? std::span<const std::string_view>(language::weekdays) : language::months;
  const std::size_t first = days ? mart.week_start : 0;
  std::string cases;
  for (std::size_t i = 0; i < starts.size(); ++i)
    cases += cat(" WHEN '", starts[(first + i) % starts.size()].substr(0, 3), "' THEN ", i + 1);
  return Sql{cat("CASE lower(substr(", as_text(value, mart.dialect).text, ", 1, 3))", cases, " END"), Precedence::atom,
             Type::integer};
}

}  // namespace martlet::metrics
