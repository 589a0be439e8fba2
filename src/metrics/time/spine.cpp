// Lists the values of each group, and crosses the lists. Groups that decide one another, such as a city and its
// country, are listed together, so that no pair is made up.
#include "metrics/time/spine.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "language/calendar.h"
#include "metrics/lower/conditions.h"
#include "metrics/plan/table_filters.h"
#include "metrics/text/spelling.h"
#include "metrics/time/validity.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

constexpr int max_steps = 10'000;  // what Trino's sequence() allows

// The values of some groups, as a query whose columns have those groups' names.
struct Strand {
  std::vector<std::size_t> groups;
  std::string query;
  std::string cte;  // set where it must be one
};

class Spine {
 public:
  Spine(Job& job, const Plan& plan, const std::vector<std::string>& filled)
      : job_(job), mart_(job.mart), plan_(plan), filled_(filled) {}

  std::string write() {
    std::vector<Strand> strands;
    for (std::size_t group = 0; group < plan_.groups.size(); ++group) {
      if (root_of(group) == group) strands.push_back(strand_of(group));
    }
    // It ends a UNION, where a UNION ALL of its own would bring repeats back.
    if (strands.size() == 1 && strands.front().cte.empty() && !strands.front().query.contains("UNION"))
      return strands.front().query;
    std::vector<std::string> owners(plan_.groups.size());
    Select select;
    for (Strand& strand : strands) {
      const bool recursive = !strand.cte.empty() && job_.dialect->spelling.recursive_series;
      if (strand.cte.empty()) strand.cte = cte_for(strand.groups.front());
      job_.add_cte(strand.cte, strand.query, recursive);
      select.from.push_back(cat(select.from.empty() ? "" : "CROSS JOIN ", strand.cte));
      for (const std::size_t group : strand.groups) owners[group] = strand.cte;
    }
    for (std::size_t group = 0; group < owners.size(); ++group) {
      for (const std::string& name : plan_.groups[group].names) {
        select.items.push_back({{cat(strands.size() == 1 ? "" : owners[group] + ".", job_.identifier(name))}, name});
      }
    }
    return text_of(select, job_.dialect);
  }

 private:
  [[nodiscard]] const Group& group_at(std::size_t group) const { return plan_.groups[group].group; }
  [[nodiscard]] bool is_timed(std::size_t group) const {
    return group_at(group).grain || step_of(group_at(group), mart_);
  }

  std::string cte_for(std::size_t group) {
    return job_.cte_name("every_" + plan_.groups[group].names[plan_.groups[group].shown()]);
  }

  // A foreign key's values are its parent's.
  [[nodiscard]] Field listed_field(std::size_t group) const {
    const Field& field = *group_at(group).field;
    const auto anchor = anchor_of(field, mart_);
    if (!anchor || anchor->onward.empty()) return field;
    const mart::JoinId id = anchor->onward.front().join;
    const mart::Join& join = mart_.joins[id];
    return {mart::ColumnId{join.to, join.to_columns.front()}, join.name.empty() ? field.via : id};
  }

  // Whether a table holds the events that are measured, as against the things that they are about.
  [[nodiscard]] bool is_measured(mart::TableId table, const Plan& plan) const {
    return std::ranges::any_of(plan.figures, [&](const Figure& figure) {
      return figure.inner ? is_measured(table, *figure.inner)
                          : figure.table == table || (figure.time && figure.time->table == table);
    });
  }

  [[nodiscard]] bool lists_things(const Field& field) const {
    return anchor_of(field, mart_) || !is_measured(table_of(field, mart_), plan_);
  }

  // The field as the rows that `root` lists have it, if they have just one value of it.
  [[nodiscard]] std::optional<Field> seen_from(const Field& root, Field field) const {
    const mart::TableId table = table_of(root, mart_);
    if (field == root) return Field{root.target};
    if (std::holds_alternative<Field::Derived>(field.target)) {
      const auto unchanged = [&](const Field& leaf) { return seen_from(root, leaf) == leaf; };
      return std::ranges::all_of(leaves_of(field), unchanged) ? std::optional(field) : std::nullopt;
    }
    if (!lists_things(root) || (root.via && field.via != root.via)) return std::nullopt;
    if (root.via) field.via.reset();
    const auto found = routes(table, table_of(field, mart_), field.via, mart_);
    if (found.size() == 1 && !repeats_rows(found.front())) return field;
    return counterpart(field, table, mart_);
  }

  [[nodiscard]] bool decides(std::size_t one, std::size_t other) const {
    return !is_timed(one) && !is_timed(other) && seen_from(listed_field(one), listed_field(other));
  }

  // The group in whose strand a group is listed: the first that decides it, and that no other group outranks.
  [[nodiscard]] std::size_t root_of(std::size_t group) const {
    const auto rank = [&](std::size_t one) { return std::pair(!anchor_of(listed_field(one), mart_), one); };
    const auto outranks = [&](std::size_t one, std::size_t other) {
      return decides(one, other) && (!decides(other, one) || rank(one) < rank(other));
    };
    const std::vector<std::size_t> all = first_indexes(plan_.groups.size());
    const auto outranked = [&](std::size_t one) {
      return std::ranges::any_of(all, [&](std::size_t other) { return outranks(other, one); });
    };
    if (!outranked(group)) return group;
    const auto root =
        std::ranges::find_if(all, [&](std::size_t one) { return decides(one, group) && !outranked(one); });
    return root == all.end() ? group : *root;
  }

  Strand strand_of(std::size_t root) {
    if (const auto step = step_of(group_at(root), mart_)) return steps(root, *step);
    if (group_at(root).grain) return {{root}, cycle(root)};
    Strand strand;
    for (std::size_t group = 0; group < plan_.groups.size(); ++group) {
      if (root_of(group) == root) strand.groups.push_back(group);
    }
    const auto listed = strand.groups.size() == 1 ? listed_values(root) : std::nullopt;
    strand.query = listed ? *listed : stored_values(root, strand.groups);
    return strand;
  }

  // The filter as it applies to the rows that `root` lists; nothing if it is about the measured rows alone.
  [[nodiscard]] std::optional<Filter> narrowing(const Field& root, Filter filter) const {
    const auto move = [&](Field& field) {
      const auto seen = seen_from(root, field);
      if (seen) field = *seen;
      return seen.has_value();
    };
    const auto move_all = [&](std::vector<Filter>& filters) {
      return std::ranges::all_of(filters, [&](Filter& inner) {
        const auto moved = narrowing(root, inner);
        if (moved) inner = *moved;
        return moved.has_value();
      });
    };
    const auto of_table = [&] {
      Field entity = fields_of(filter, mart_).front();
      return lists_things(root) && move(entity);
    };
    const bool applies = std::visit(
        Overloaded{
            [&](Filter::Compare& test) {
              auto* other = std::get_if<Field>(&test.other);
              return move(test.field) && (!other || move(*other));
            },
            [&](Filter::InSegment&) { return of_table(); }, [&](Filter::Has&) { return of_table(); },
            [&](Filter::HasEvery&) { return of_table(); }, [&](Filter::AnyOf& test) { return move_all(test.filters); },
            [&](Filter::AllOf& test) { return move_all(test.filters); }, [&](auto& test) { return move(test.field); }},
        filter.test);
    return applies ? std::optional(std::move(filter)) : std::nullopt;
  }

  [[nodiscard]] std::vector<Filter> narrowing(const Field& root) const {
    std::vector<Filter> filters;
    for (const Filter& filter : plan_.filters) {
      if (auto moved = narrowing(root, filter)) filters.push_back(*std::move(moved));
    }
    // An order that lies outside the period is not one with no lines in it.
    const std::optional<mart::ColumnId> time = plan_.figures.front().time;
    const auto dated_alike = [&](const Figure& figure) { return figure.time == time; };
    if (plan_.period && time && anchor_of(root, mart_) && std::ranges::all_of(plan_.figures, dated_alike)) {
      if (auto moved = narrowing(root, {Filter::During{{*time}, *plan_.period}})) filters.push_back(*std::move(moved));
    }
    return filters;
  }

  std::string stored_values(std::size_t root, const std::vector<std::size_t>& groups) {
    const Field field = listed_field(root);
    Rows rows(job_, table_of(field, mart_));
    const std::vector<Filter> filters = narrowing(field);
    // Figures of the rows in force at other times may have groups that today's rows lack.
    std::vector<Filter> named = filters;
    for (const Figure& figure : plan_.figures) {
      if (const Filter::During* days = in_force_test(figure)) named.push_back({*days});
    }
    TableFilters table_filters(rows, named, plan_.lifting);
    table_filters.add_with_parents(0);
    std::vector<Condition> conditions = filter_conditions(rows, filters);
    conditions.append_range(table_filters.conditions());
    Select select{.distinct = !anchor_of(field, mart_), .where = impose(rows, conditions)};
    for (const std::size_t group : groups) {
      Grouping grouping = plan_.groups[group];
      for (Field& carried : grouping.carried) {
        if (carried.via == listed_field(group).via) carried.via.reset();
      }
      const auto location = rows.locate(*seen_from(field, listed_field(group)));
      if (!location) continue;
      const std::vector<Sql> columns = group_columns(rows, grouping, *location);
      for (std::size_t i = 0; i < columns.size(); ++i) select.items.push_back({columns[i], grouping.names[i]});
      // Null is a group only where measured rows have it.
      if (group == root && rows.identity(*location).front().nullable) {
        select.where.push_back(null_test(rows.identity(*location).front(), false));
      }
    }
    rows.fill(select);
    return text_of(select, job_.dialect);
  }

  // A closed list, less what filters rule out; nothing where only the database can say which those are.
  std::optional<std::string> listed_values(std::size_t group) {
    const Field& field = *group_at(group).field;
    const auto* id = std::get_if<mart::ColumnId>(&field.target);
    if (!id || plan_.groups[group].names.size() != 1 || anchor_of(field, mart_)) return std::nullopt;
    // The list may have values that only other callers' rows hold.
    if (!job_.policy.scope(id->table).where.empty()) return std::nullopt;
    const mart::Column& column = mart_.column(*id);
    std::vector<mart::ListedValue> values = column.values;
    for (const Filter& filter : narrowing(field)) {
      const auto* one_of = std::get_if<Filter::OneOf>(&filter.test);
      if (!one_of || one_of->field != Field{*id}) return std::nullopt;
      std::erase_if(values, [&](const mart::ListedValue& value) {
        return std::ranges::contains(one_of->values, value.text, to_text) == filter.negated;
      });
    }
    std::vector<std::vector<std::string>> rows;
    for (const mart::ListedValue& value : values) {
      const auto constant = literal(value.text, column.type, job_.dialect);
      if (!constant) return std::nullopt;
      rows.push_back({constant->text});
    }
    return rows.empty() ? std::nullopt : std::optional(constant_rows(group, rows));
  }

  std::string cycle(std::size_t group) {
    std::vector<std::vector<std::string>> rows;
    if (group_at(group).grain == TimeGrain::hour_of_day) {
      for (int hour = 0; hour < 24; ++hour) rows.push_back({cat(hour)});
    } else {
      for (int day = 0; day < 7; ++day)
        rows.push_back({cat(day), job_.dialect.quote_text(language::weekday_name((day + mart_.week_start) % 7))});
    }
    return constant_rows(group, rows);
  }

  std::string constant_rows(std::size_t group, const std::vector<std::vector<std::string>>& rows) {
    std::vector<std::string> names;

    for (const std::string& name : plan_.groups[group].names) names.push_back(job_.identifier(name));
    return job_.dialect->spelling.listed_rows(names, rows);
  }

  // The days that every measured row falls in, if the group runs along the column that they bound.
  [[nodiscard]] Period period_along(const Group& group) const {
    Period period;
    const auto narrow = [&](const Period& other) {
      period.start = std::max(period.start, other.start);
      if (other.end) period.end = std::min(period.end.value_or(*other.end), *other.end);
    };
    const auto follows = [&](const Figure& figure) {
      return !group.field || figure.inner || (figure.time && group.field == Field{*figure.time});
    };
    if (plan_.period && std::ranges::all_of(plan_.figures, follows)) narrow(*plan_.period);
    for (const Filter& filter : plan_.filters) {
      const auto* during = filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
      const auto bounds = [&](const Figure& figure) { return figure.time && during->field == Field{*figure.time}; };
      if (during && (group.field ? during->field == group.field : std::ranges::all_of(plan_.figures, bounds)))
        narrow(during->period);
    }
    return period;
  }

  Strand steps(std::size_t group, TimeGrain grain) {
    const std::string column = job_.identifier(plan_.groups[group].names.front());
    const auto end_of_rows = [&](std::string_view function) {
      std::vector<std::string> selects;
      for (const std::string& cte : filled_) selects.push_back(cat("SELECT ", column, " FROM ", cte));
      const std::string from =
          filled_.size() == 1 ? filled_.front() : cat('(', join(selects, " UNION ALL "), ") AS dated");
      return Sql{cat("(SELECT ", function, '(', column, ") FROM ", from, ')')};
    };
    Period period = period_along(group_at(group));
    // A step that is still to come is not one in which nothing happened.
    if (period.start <= job_.today && period.end > job_.today) period.end = job_.today.plus_days(1);
    const auto first = period.start.transform([&](Date date) { return start_of(date, grain, mart_); });
    const auto last = period.end.transform([&](Date date) { return start_of(date.plus_days(-1), grain, mart_); });
    if (first && last && (*last < *first || stepped(*first, grain, max_steps) <= *last)) {
      job_.refuse(cat("a period must have from 1 to ", max_steps, " steps to list them all"));
    }
    Strand strand{.groups = {group}, .cte = cte_for(group)};
    strand.query = job_.dialect->spelling.date_series({first ? date_literal(*first, job_.dialect) : end_of_rows("min"),
                                                       last ? date_literal(*last, job_.dialect) : end_of_rows("max"),
                                                       length_of(grain), strand.cte, column});
    return strand;
  }

  Job& job_;
  const mart::Mart& mart_;
  const Plan& plan_;
  const std::vector<std::string>& filled_;
};

}  // namespace

std::string spine_of(Job& job, const Plan& plan, const std::vector<std::string>& filled) {
  job.note(Topic::group, "groups with no rows are included");
  return Spine(job, plan, filled).write();
}

}  // namespace martlet::metrics
