// Conversion metrics. Each entity's conversions on a day are credited to its latest base day in the window before.
#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "mart/over_time.h"
#include "metrics/lower/grid.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "metrics/time/entity_figures.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

struct Conversions : Following {
  Conversions(const mart::Conversion& definition, EntityPlan base_days, EntityPlan conversion_days)
      : conversion(definition), bases(std::move(base_days)), converted(std::move(conversion_days)) {}

  Source source(Job& job, const Plan& plan, const Figure& figure) const override {
    const EntityRows base = bases.write(job, "base_days");
    const EntityRows later = converted.write(job, "conversion_days");
    const std::size_t keys = conversion.matched.size();
    std::vector<Sql> matches = same_entity(later, base, keys);
    matches.push_back(compared(base.more[keys], "<=", later.more[keys]));
    if (conversion.window)
      matches.push_back(
          compared(base.more[keys], ">", moved(later.more[keys], length_of(*conversion.window), -1, job.dialect)));

    Source source = Source::shaped_like(figure, plan, figure.name);
    source.select = {.from = {base.cte, join_clause("JOIN " + later.cte, matches)}};
    for (const std::size_t group : figure.by)
      source.groups[group] = base.groups[group].empty() ? later.groups[group] : base.groups[group];
    // Where the definition's rows have nothing to count, as with count(CASE …), they are no base.
    source.select.where = {compared(base.value, "<>", {"0"}), compared(later.value, "<>", {"0"})};
    Sql value = conversion.distinct ? later.more.back() : later.value;
    if (!one_base_each) credit_latest(job, plan, base, later, source, value);
    for (const std::size_t group : figure.by) source.group_rows_by(source.groups[group]);
    value = aggregated(conversion.distinct ? Function::count_distinct : Function::sum, value, "", job.dialect);
    if (figure.function == Function::count) value.text = job.dialect.cast(value.text, Type::integer);
    source.values = {value};
    return source;
  }

  // Base rows of one day that differ in their groups are told apart by those, unless one row may be in several.
  void credit_latest(Job& job, const Plan& plan, const EntityRows& base, const EntityRows& later, Source& source,
                     Sql& value) const {
    std::vector<Sql> partition = later.more;
    std::vector<std::string> order{ordering(base.more.back(), true, job.dialect)};
    for (std::size_t group = 0; group < plan.groups.size(); ++group) {
      partition.append_range(later.groups[group]);
      if (!base.groups[group].empty() && !std::ranges::contains(overlapping, group)) {
        for (const Sql& column : base.groups[group]) order.push_back(ordering(column, false, job.dialect));
      }
    }
    Sql place{cat("rank() OVER (PARTITION BY ", join(texts_of(partition), ", "), " ORDER BY ", join(order, ", "), ')')};
    Exports exports = exports_of(job, plan, std::move(source.select), source.groups, "credits");
    exports.value(value, "converted");
    exports.value(place, "place");
    source.select = exports.finish();
    source.select.where = {compared(place, "=", {"1"})};
  }

  const mart::Conversion& conversion;
  EntityPlan bases;
  EntityPlan converted;
  bool one_base_each = false;            // an entity has one base row
  std::vector<std::size_t> overlapping;  // the groups across a one-to-many join
};

// What only the conversion's rows have, such as the plan that was bought, splits the conversions and not the base.
std::pair<Setting, Setting> split_between_sides(const MetricUse& use, mart::TableId base, mart::TableId converting) {
  const mart::Mart& mart = use.job.mart;
  const auto of_conversion = [&](const Field& field) {
    return std::ranges::any_of(leaves_of(field), [&](const Field& leaf) {
      return !leads_to(base, table_of(as_seen_from(base, leaf, mart), mart), mart) &&
             leads_to(converting, table_of(leaf, mart), mart);
    });
  };
  std::pair sides(use.setting, Setting{});
  std::erase_if(sides.first.by, [&](std::size_t group) {
    const std::optional<Field>& field = use.plan.groups[group].group.field;
    if (!field || !of_conversion(*field)) return false;
    sides.second.by.push_back(group);
    return true;
  });
  std::erase_if(sides.first.filters, [&](const Filter& filter) {
    if (std::ranges::none_of(fields_of(filter, mart), of_conversion)) return false;
    sides.second.filters.push_back(filter);
    return true;
  });
  return sides;
}

bool has_one_row_each(const mart::Conversion& conversion, mart::TableId table, const mart::Mart& mart) {
  return std::ranges::any_of(conversion.matched, [&](const mart::Conversion::Match& match) {
    return match.base.table == table && is_unique(match.base, mart);
  });
}

void note_open_windows(const MetricUse& use, const mart::Conversion& conversion, const Period& period) {
  if (!conversion.window) return;
  const Date open = stepped(use.job.today, length_of(*conversion.window), -1).plus_days(1);
  if (period.end && *period.end <= open) return;
  use.job.add_note(cat("Those that began on or after ", open.text(), " have not had the full ",
                       mart::describe(*conversion.window), " to convert, so ", use.name(), " may still rise."));
}

}  // namespace

Calculation expand_conversion(const MetricUse& use, const mart::Conversion& conversion) {
  Job& job = use.job;
  const mart::Aggregation& base = *mart::aggregations_in(use.metric, job.mart).front();
  const mart::Aggregation& converting = *mart::aggregations_in(job.mart.metrics[conversion.metric], job.mart).front();
  auto [of_base, of_conversions] = split_between_sides(use, base.table, converting.table);
  of_base.time = use.setting.time.value_or(*base.time);
  of_conversions.time = converting.time;
  of_conversions.plain = conversion.metric;
  const Setting of_total = of_base;
  if (use.setting.back != Duration{}) of_base.period = use.period_so_far();
  const Period period = of_base.period.value_or(Period{});
  note_open_windows(use, conversion, period);
  of_conversions.period = Period{period.start};
  if (period.end && conversion.window)  // a few days over, as months differ in length
    of_conversions.period->end = stepped(*period.end, length_of(*conversion.window), 1).plus_days(3);

  EntityRequest base_days{use.definition(), of_base, {}, Field{*of_base.time}};
  EntityRequest conversion_days{{Measure::Named{conversion.metric}}, of_conversions};
  for (const mart::Conversion::Match& match : conversion.matched) {
    base_days.more.push_back({Field{match.base}});
    conversion_days.more.push_back({Field{match.conversion}});
  }
  base_days.more.push_back({Field{*of_base.time}, TimeGrain::day});
  conversion_days.more.push_back({Field{*converting.time}, TimeGrain::day});
  if (conversion.distinct) conversion_days.more.push_back({Field{*conversion.distinct}});

  auto following =
      std::make_shared<Conversions>(conversion, EntityPlan(use, base_days), EntityPlan(use, conversion_days));
  following->one_base_each = has_one_row_each(conversion, base.table, job.mart);
  for (const std::size_t group : of_base.by) {
    const std::optional<Field>& field = use.plan.groups[group].group.field;
    const auto location = field ? locate(job, base.table, *field) : std::nullopt;
    if (!location || !repeats_rows(location->route)) continue;
    following->overlapping.push_back(group);
    job.add_note(cat("The base of ", use.name(), " is only the ", plural_words(job.mart.tables[base.table].name),
                     " that have that ", display_name(*field, job.mart), '.'));
  }
  following->quantity = following->converted.total_quantity(job);
  if (use.metric.format != mart::Format::unspecified) following->quantity.format = use.metric.format;
  const bool sums = converting.sql.root().as<sql::Call>()->function == "sum";
  Figure figure{.function = sums ? Function::sum : Function::count};
  if (conversion.distinct) figure.function = Function::count_distinct;
  figure.following = std::move(following);
  Calculation conversions = use.read(std::move(figure));
  // The base also gives the groups in which nothing converted.
  Calculation total = expand_measure(job, use.plan, use.definition(), of_total);
  if (!conversion.rate) return conversions;
  return {Measure::Arithmetic::Op::divide, {std::move(conversions), std::move(total)}};
}

}  // namespace martlet::metrics
