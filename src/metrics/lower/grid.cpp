// Joins a plan's sources, and applies its thresholds.
#include "metrics/lower/grid.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/calculations.h"
#include "metrics/lower/scan.h"
#include "metrics/text/exports.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "metrics/time/entity_figures.h"
#include "metrics/time/spine.h"
#include "metrics/time/step_averages.h"
#include "metrics/time/windows.h"
#include "query/describe/names.h"
#include "sql/rules/semantics.h"
#include "sql/rules/spelling.h"

namespace martlet::metrics {
namespace {

// A function over the groups of a plan inside this one.
Source second_step(Job& job, const Plan& plan, std::size_t index) {
  const Figure& figure = plan.figures[index];
  const Plan& inner = *figure.inner;
  const std::string subject = snake_case(display_name(inner.groups.back().group, job.mart));
  const Grid grid = wrapped(job, inner, grid_of(job, inner), "per_" + subject);

  Source source = Source::shaped_like(figure, plan, cat(snake_case(name_of(*figure.function)), "_per_", subject));
  source.select = grid.select;
  for (std::size_t i = 0; i < figure.by.size(); ++i) source.group_by(figure.by[i], grid.groups[i]);
  source.figures = {index};
  const bool of_groups = figure.function == Function::count;
  const auto average = average_over_steps(job, figure, grid, source.select);
  if (!average) note_empty_groups(job, figure);
  source.values = {average.value_or(
      aggregated(*figure.function, of_groups ? Sql{"*"} : grid.values.front(), "", job.dialect, figure.percent))};
  return source;
}

void make_cte(Job& job, const Plan& plan, Source& source) {
  Exports exports = exports_of(job, plan, std::move(source.select), source.groups, source.name);
  for (std::size_t i = 0; i < source.values.size(); ++i)
    exports.value(source.values[i], plan.figures[source.figures[i]].name);
  source.select = exports.finish();
  source.name = source.select.from.front();
}

// A CTE of every group that any source or the spine has.
Grid all_groups(Job& job, const Plan& plan, const std::vector<Source>& sources,
                const std::vector<std::string>& filled) {
  std::vector<std::string> names;
  for (const Grouping& grouping : plan.groups) {
    for (const std::string& name : grouping.names) names.push_back(job.identifier(name));
  }
  std::vector<std::string> selects;
  selects.reserve(filled.size() + 1);
  for (const std::string& cte : filled) selects.push_back(cat("SELECT ", join(names, ", "), " FROM ", cte));
  // Last, so that PostgreSQL gives the union the columns' own types, and not those of the spine's literals.
  if (plan.include_empty) selects.push_back(spine_of(job, plan, filled));
  const std::string cte = job.cte_name("all_groups");
  job.add_cte(cte, join(selects, "\nUNION\n"));

  Grid grid{.select = {.from = {cte}}, .groups = std::ranges::find_if(sources, &Source::makes_groups)->groups};
  for (std::size_t group = 0, next = 0; group < grid.groups.size(); ++group) {
    for (std::size_t i = 0; i < grid.groups[group].size(); ++i) {
      Sql& column = grid.groups[group][i];
      column.text = cat(cte, '.', names[next++]);
      column.nullable = plan.include_empty || std::ranges::any_of(sources, [&](const Source& source) {
                          return source.makes_groups && source.groups[group][i].nullable;
                        });
    }
  }
  return grid;
}

// Whether a group's null is dropped before anything has read its figures.
bool drops_null(const Plan& plan, std::size_t group) {
  return std::ranges::contains(plan.without_null, group) && std::ranges::none_of(plan.calculations, uses_window);
}

// Whether a threshold drops every group that a source lacks, before anything has read that group's figures.
bool is_needed(const Plan& plan, const Source& source) {
  const auto tests_it = [&](const Plan::Limit& limit) {
    const auto figure = only_figure(plan.calculations[limit.left]);
    return figure && !plan.figures[*figure].zero_if_empty() && std::ranges::contains(source.figures, *figure);
  };
  return std::ranges::any_of(plan.thresholds, tests_it) && std::ranges::none_of(plan.calculations, uses_window);
}

std::string join_to(const Job& job, const Plan& plan, const Grid& grid, const Source& source) {
  std::vector<Sql> matches;
  for (std::size_t group = 0; group < plan.groups.size(); ++group) {
    // Nothing in the SQL shows that a day's number decides its name, so both are matched.
    const Grouping& grouping = plan.groups[group];
    const std::size_t count = grouping.group.grain == TimeGrain::day_of_week ? 2 : grouping.key_count;
    for (std::size_t key = 0; key < std::min(count, source.groups[group].size()); ++key) {
      const Sql& theirs = source.groups[group][key];
      const Sql& ours = grid.groups[group][key];
      const bool earlier = source.back != Duration{} && plan.time_group(job.mart) == group;
      if (earlier) {
        matches.push_back(compared(theirs, "=", moved(ours, source.back, -1, job.dialect)));
      } else if (!theirs.nullable || !ours.nullable || drops_null(plan, group)) {
        matches.push_back(compared(theirs, "=", ours));
      } else {
        matches.push_back(job.dialect->spelling.same_or_both_null(theirs, ours));
      }
    }
  }
  return matches.empty() ? "CROSS JOIN " + source.name
                         : join_clause(cat(is_needed(plan, source) ? "JOIN " : "LEFT JOIN ", source.name), matches);
}

// With the result's groups, the sources that need them; without, all the others.
std::vector<Source> sources_of(Job& job, const Plan& plan, const Grid* groups = nullptr) {
  std::vector<Source> sources = scans_of(job, plan, groups);
  for (std::size_t index = 0; index < plan.figures.size(); ++index) {
    const Figure& figure = plan.figures[index];
    if ((!figure.inner && !figure.following) || figure.needs_groups() != (groups != nullptr)) continue;
    if (figure.following) {
      sources.push_back(figure.following->source(job, plan, figure));
    } else if (figure.window) {
      const Grid units =
          wrapped(job, *figure.inner, grid_of(job, *figure.inner), "per_" + snake_case(name_of(figure.window->unit)));
      sources.push_back(across_units(job, plan, figure, units, groups));
    } else {
      sources.push_back(second_step(job, plan, index));
    }
    sources.back().figures = {index};
  }
  return sources;
}

Grid joined(Job& job, const Plan& plan, std::vector<Source>& sources) {
  std::vector<std::string> filled;
  for (Source& source : sources) {
    make_cte(job, plan, source);
    if (source.makes_groups) filled.push_back(source.name);
  }
  const Source& first = *std::ranges::find_if(sources, &Source::makes_groups);
  const bool first_has_all = plan.groups.empty() || (filled.size() == 1 && !plan.include_empty);
  Grid grid = first_has_all ? Grid{{.from = {first.name}}, first.groups} : all_groups(job, plan, sources, filled);
  for (Source& source : sources_of(job, plan, &grid)) {
    make_cte(job, plan, source);
    sources.push_back(std::move(source));
  }
  for (Source& source : sources) {
    if (source.name == grid.select.from.front()) continue;
    grid.select.from.push_back(join_to(job, plan, grid, source));
    for (Sql& value : source.values) value.nullable |= grid.select.from.back().starts_with("LEFT");
  }
  return grid;
}

Sql threshold_test(Job& job, const Plan::Limit& limit, const std::vector<Sql>& values) {
  const Sql& left = values[limit.left];
  if (const auto* other = std::get_if<std::size_t>(&limit.right))
    return compared(left, spelling_of(limit.op), values[*other]);
  const Value& value = std::get<Value>(limit.right);
  // A date stands for the whole of its day.
  const auto* date = std::get_if<Date>(&value);
  const auto bound =
      literal(value, date || std::holds_alternative<Timestamp>(value) ? Type::timestamp : left.type, job.dialect);
  if (!bound) job.refuse(cat("a figure cannot be compared with ", in_quotes(one_line(to_text(value)))));
  return compared(date ? truncated(left, TimeGrain::day, job.mart) : left, spelling_of(limit.op),
                  bound.value_or(Sql{}));
}

void report_null_group(Job& job, Select groups, bool aggregating, const Sql& key, const Group& group) {
  const std::string name = group.field ? display_name(*group.field, job.mart) : "date";
  groups.items = {{{"1"}, "found"}};
  add_null_test(groups, aggregating, key, true, job.dialect);
  groups.limit = 1;
  job.add_probe({.sql = text_of(groups, job.dialect), .sentence = cat("Rows with no ", name, " are left out.")});
}

Grid thinned(Job& job, const Plan& plan, Grid grid, bool aggregating) {
  std::vector<std::size_t> nullable = plan.without_null;
  std::erase_if(nullable, [&](std::size_t group) { return !grid.groups[group].front().nullable; });
  // A threshold on joined figures reads better against their names.
  if (plan.thresholds.empty() ? grid.windowed && !nullable.empty() : grid.windowed || !aggregating) {
    grid = wrapped(job, plan, std::move(grid), "figures");
    aggregating = false;
  }
  for (const std::size_t group : nullable)
    report_null_group(job, grid.select, aggregating, grid.groups[group].front(), plan.groups[group].group);
  std::vector<Sql>& tests = aggregating ? grid.select.having : grid.select.where;
  for (const Plan::Limit& limit : plan.thresholds) tests.push_back(threshold_test(job, limit, grid.values));
  for (const std::size_t group : nullable) {
    job.note(Topic::ranking, cat("rows with no ", display_name(plan.groups[group].group, job.mart), " are left out"));
    add_null_test(grid.select, aggregating, grid.groups[group].front(), false, job.dialect);
    grid.groups[group].front().nullable = false;
  }
  return grid;
}

}  // namespace

Grid grid_of(Job& job, const Plan& plan) {
  std::vector<Source> sources = sources_of(job, plan);
  // Beside an aggregate, MySQL's windows cannot name a grouped expression.
  const bool has_windows =
      std::ranges::any_of(plan.figures, &Figure::needs_groups) ||
      (!job.dialect->semantics.matches_grouped && std::ranges::any_of(plan.calculations, uses_window));
  bool aggregating = sources.size() == 1 && (!plan.include_empty || plan.groups.empty()) && !has_windows;
  Grid grid;  // constants alone have no source
  if (!sources.empty())
    grid = aggregating ? Grid{sources.front().select, sources.front().groups} : joined(job, plan, sources);

  std::vector<Sql> figures(plan.figures.size());
  for (const Source& source : sources) {
    for (std::size_t i = 0; i < source.figures.size(); ++i) figures[source.figures[i]] = source.values[i];
  }
  Ready ready;
  const Operands operands{plan, grid.groups, figures, job.dialect, ready};
  for (auto inner = inner_windows(plan, ready); !inner.empty(); inner = inner_windows(plan, ready)) {
    for (const Calculation* calculation : inner) ready.emplace_back(calculation, calculated(*calculation, operands));
    Exports exports = exports_of(job, plan, std::move(grid.select), grid.groups, "figures");
    for (std::size_t i = 0; i < figures.size(); ++i) exports.value(figures[i], plan.figures[i].name);
    for (auto& [calculation, value] : ready) exports.value(value, "figure");
    grid.select = exports.finish();
    aggregating = false;
  }
  for (const Calculation& calculation : plan.calculations) grid.values.push_back(calculated(calculation, operands));
  grid.windowed = std::ranges::any_of(plan.calculations, uses_window);
  return thinned(job, plan, std::move(grid), aggregating);
}

Exports exports_of(Job& job, const Plan& plan, Select select, std::vector<std::vector<Sql>>& groups,
                   std::string_view name) {
  Exports exports(job, std::move(select), name, plan.names);
  for (std::size_t group = 0; group < groups.size(); ++group) {
    for (std::size_t i = 0; i < groups[group].size(); ++i)
      exports.column(groups[group][i], plan.groups[group].names[i]);
  }
  return exports;
}

Grid wrapped(Job& job, const Plan& plan, Grid grid, std::string_view name) {
  Exports exports = exports_of(job, plan, std::move(grid.select), grid.groups, name);
  for (std::size_t i = 0; i < grid.values.size(); ++i) exports.value(grid.values[i], plan.calculation_names[i]);
  return {exports.finish(), std::move(grid.groups), std::move(grid.values)};
}

}  // namespace martlet::metrics
