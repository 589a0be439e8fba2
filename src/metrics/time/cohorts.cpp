// Cohort retention. Each entity of the cohort is paired with every age that it has lived through, and then with what it
// did at that age, so a young cohort does not drag down the ages that it has yet to reach.
#include <algorithm>
#include <memory>
#include <utility>

#include "base/text.h"
#include "mart/over_time.h"
#include "metrics/lower/grid.h"
#include "metrics/text/exports.h"
#include "metrics/text/spelling.h"
#include "metrics/text/statistics.h"
#include "metrics/time/entity_figures.h"
#include "metrics/time/grains.h"
#include "metrics/time/windows.h"
#include "query/describe/names.h"
#include "query/tables.h"

namespace martlet::metrics {
namespace {

// Nothing, for a filter that does more than compare the age with numbers.
std::optional<Sql> age_test(const Filter& filter, const Sql& age, Dialect dialect) {
  using Test = std::optional<Sql>;
  const auto against = [&](Comparison op, const Value& value) {
    return literal(value, Type::integer, dialect).transform([&](const Sql& bound) {
      return compared(age, spelling_of(op), bound);
    });
  };
  const auto each = [](const auto& parts, const auto& test_of, Sql (*combine)(const std::vector<Sql>&)) -> Test {
    std::vector<Sql> tests;
    for (const auto& part : parts) {
      const Test test = test_of(part);
      if (!test) return std::nullopt;
      tests.push_back(*test);
    }
    return combine(tests);
  };
  const auto of_part = [&](const Filter& part) { return age_test(part, age, dialect); };
  const Test test = std::visit(
      Overloaded{[&](const Filter::OneOf& one_of) {
                   return each(
                       one_of.values, [&](const Value& value) { return against(Comparison::equal, value); }, any_of);
                 },
                 [&](const Filter::Compare& compare) {
                   const auto* value = std::get_if<Value>(&compare.other);
                   return value ? against(compare.op, *value) : Test();
                 },
                 [&](const Filter::AllOf& all) { return each(all.filters, of_part, all_of); },
                 [&](const Filter::AnyOf& any) { return each(any.filters, of_part, any_of); },
                 [](const auto&) { return Test(); }},
      filter.test);
  return test && filter.negated ? complement(*test) : test;
}

// A question's groups and filters, by what they are about.
struct CohortParts {
  Setting members;
  Setting activity;
  std::optional<mart::DimensionId> age;
  std::optional<std::size_t> age_group;
  std::vector<Filter> age_filters;
  std::string obstacle;
};

class CohortSorter {
 public:
  CohortSorter(const MetricUse& use, const mart::CohortStart& start)
      : use_(use), mart_(use.job.mart), start_(start), rows_(*mart::aggregations_in(use.metric, mart_).front()) {}

  CohortParts sort() && {
    parts_.activity.plain = use_.id;
    for (const std::size_t group : use_.setting.by) add(group);
    for (const Filter& filter : use_.setting.filters) add(filter);
    if (use_.setting.time && use_.setting.time != start_.column)
      parts_.obstacle = "is dated by the start of each cohort alone";
    if (!parts_.age_group && !parts_.age_filters.empty() && fixed_by(parts_.age_filters, mart_).empty())
      parts_.obstacle =
          cat("needs one value of ", plain_words(mart_.dimensions[*parts_.age].name), ", or to be split by it");
    return std::move(parts_);
  }

 private:
  void add(std::size_t group) {
    const std::optional<Field>& field = use_.plan.groups[group].group.field;
    if (field && !parts_.age_group && is_age(*field)) {
      parts_.age_group = group;
    } else {
      (!field || of_members(*field) ? parts_.members : parts_.activity).by.push_back(group);
    }
  }

  void add(const Filter& filter) {
    const std::vector<Field> fields = fields_of(filter, mart_);
    if (!fields.empty() && std::ranges::all_of(fields, [&](const Field& field) { return is_age(field); })) {
      if (!age_test(filter, {}, mart_.dialect)) parts_.obstacle = "can only compare an age with numbers";
      return parts_.age_filters.push_back(filter);
    }
    const auto member_fields = std::ranges::count_if(fields, [&](const Field& field) { return of_members(field); });
    (std::cmp_equal(member_fields, fields.size()) ? parts_.members : parts_.activity).filters.push_back(filter);
  }

  bool is_age(const Field& field) {
    const auto* computed = std::get_if<Field::Computed>(&field.target);
    if (!computed || parts_.age.value_or(computed->dimension) != computed->dimension) return false;
    const mart::Dimension& dimension = mart_.dimensions[computed->dimension];
    if (!dimension.age || dimension.age->since != start_ || (!start_.column && dimension.table != rows_.table))
      return false;
    parts_.age = computed->dimension;
    return true;
  }

  // Any other cut of the activity's time would count a cohort at ages that it has not reached.
  bool of_members(const Field& field) {
    if (goes_through(field, rows_.table, start_.entity, mart_)) return true;
    for (const Field& leaf : leaves_of(field)) {
      const auto* computed = std::get_if<Field::Computed>(&leaf.target);
      if (column_of(leaf, mart_) == rows_.time || (computed && mart_.dimensions[computed->dimension].age))
        parts_.obstacle =
            "follows the time of activity only through one dimension with the same \"since\" as its cohort";
    }
    return false;
  }

  const MetricUse& use_;
  const mart::Mart& mart_;
  const mart::CohortStart& start_;
  const mart::Aggregation& rows_;
  CohortParts parts_;
};

struct Cohorts : Following {
  Cohorts(const mart::Retention& definition, CohortParts sorted, EntityPlan of_members, EntityPlan of_activity)
      : retention(definition),
        parts(std::move(sorted)),
        members(std::move(of_members)),
        activity(std::move(of_activity)) {}

  Source source(Job& job, const Plan& plan, const Figure& figure) const override {
    const EntityRows member = members.write(job, "cohorts");
    const EntityRows active = activity.write(job, "activity");
    Source source = Source::shaped_like(figure, plan, figure.name);
    const Sql& started = member.more.back();
    const Ages ages = list_ages(job, member);
    source.select.from = {member.cte, join_clause("JOIN " + ages.cte, {compared(ages.started, "=", started)})};
    const EntityRows kinds = kinds_of_activity(job, plan, active, source.select);

    const auto join_activity = [&](std::string_view how, const EntityRows& rows, const Sql& step) {
      std::vector<Sql> matches = same_entity(rows, member, retention.entity.size());
      matches.push_back(compared(rows.more.back(), "=", step));
      matches.append_range(same_groups(job, plan, rows, kinds, parts.activity.by));
      source.select.from.push_back(join_clause(cat(how, rows.cte), matches));
      return rows.value;
    };
    RetainedAmounts amounts{.later = join_activity("LEFT JOIN ", active, ages.step)};
    if (retention.of_amounts()) {
      amounts.first = amounts.whole = join_activity("JOIN ", activity.write(job, "first_activity"), started);
      source.select.where.push_back(above_zero(amounts.first));
    }
    for (const std::size_t group : figure.by) {
      const EntityRows& owner = member.groups[group].empty() ? kinds : member;
      source.group_by(group, group == parts.age_group ? std::vector{ages.age} : owner.groups[group]);
    }
    if (retention.of_amounts()) take_each_member_once(job, plan, member, ages.step, source, amounts);
    source.values = {retention_value(retention, amounts, job.dialect)};
    return source;
  }

  // A member has one row in each group and step already, but only this grouping shows the guard that it does.
  static void take_each_member_once(Job& job, const Plan& plan, const EntityRows& member, const Sql& step,
                                    Source& source, RetainedAmounts& amounts) {
    source.group_rows_by(member.more);
    source.group_rows_by({step});
    Exports exports = exports_of(job, plan, std::move(source.select), source.groups, "member_amounts");
    amounts.first = aggregated(Function::maximum, amounts.first, "", job.dialect);
    amounts.later = aggregated(Function::maximum, amounts.later, "", job.dialect);
    exports.value(amounts.first, "at_first");
    exports.value(amounts.later, "later_on");
    amounts.whole = amounts.first;
    source.select = exports.finish();
    for (const std::vector<Sql>& columns : source.groups) source.group_rows_by(columns);
  }

  // A CTE with each step in which a cohort may start, and each finished step at or after it whose age is asked for.
  struct Ages {
    std::string cte;
    Sql started;
    Sql step;
    Sql age;
  };

  Ages list_ages(Job& job, const EntityRows& member) const {
    const StepList steps = list_steps(job, grain, {.end = start_of(job.today, grain, job.mart)}, {.from = {member.cte}},
                                      member.more.back());
    const std::string numbered = job.cte_name("numbered_steps");
    job.add_cte(numbered, cat("SELECT ", steps.step.text, " AS step, row_number() OVER (ORDER BY ", steps.step.text,
                              ") AS place\nFROM ", steps.cte));
    Ages ages{.started = {"started.step", Precedence::atom, Type::date, false},
              .step = {"reached.step", Precedence::atom, Type::date, false},
              .age = {"reached.place - started.place", Precedence::sum, Type::integer, false}};
    std::vector<Sql> tests{parts.age ? compared(ages.age, ">=", {"0"})
                                     : compared(ages.age, "=", {cat(retention.window->count)})};
    for (const Filter& filter : parts.age_filters) tests.push_back(*age_test(filter, ages.age, job.dialect));
    Exports exports(
        job, {.from = {numbered + " AS started", join_clause(cat("JOIN ", numbered, " AS reached"), tests)}}, "ages");
    exports.value(ages.started, "started");
    exports.value(ages.step, "step");
    exports.value(ages.age, "age");
    ages.cte = exports.finish().from.front();
    return ages;
  }

  // Every member is counted in each group of the activity, whether or not it did anything of that kind.
  EntityRows kinds_of_activity(Job& job, const Plan& plan, EntityRows rows, Select& select) const {
    if (parts.activity.by.empty()) return rows;
    Exports exports = exports_of(job, plan, {.distinct = true, .from = {rows.cte}}, rows.groups, "kinds_of_activity");
    select.from.push_back("CROSS JOIN " + exports.finish().from.front());
    return rows;
  }

  const mart::Retention& retention;
  CohortParts parts;
  EntityPlan members;
  EntityPlan activity;
  TimeGrain grain = TimeGrain::month;
};

}  // namespace

Calculation expand_cohorts(const MetricUse& use, const mart::Retention& retention) {
  Job& job = use.job;
  CohortParts parts = CohortSorter(use, *retention.cohort).sort();
  const mart::TableId measured = mart::aggregations_in(use.metric, job.mart).front()->table;
  if (!retention.cohort->column && !job.mart.tables[measured].time) parts.obstacle = "needs a \"time\" on its table";
  if (!parts.obstacle.empty()) return use.refused(parts.obstacle);
  const mart::Grain unit = parts.age ? job.mart.dimensions[*parts.age].age->grain : retention.window->grain;
  const TimeGrain grain = time_grain(unit);
  const Date unfinished = start_of(job.today, grain, job.mart);
  Period starts = use.period_so_far();
  if (starts.start >= unfinished)
    return use.refused(cat("is not known until a cohort's first ", name_of(grain), " has ended"));
  starts.end = std::min(*starts.end, unfinished);
  const Field start = cohort_start_field(*retention.cohort, measured, job.mart);

  EntityRequest members{
      {Measure::Aggregate{.table = retention.cohort->entity}}, parts.members, groups_for(retention.entity), start};
  members.setting.filters.push_back({Filter::During{start, starts}});
  members.more.push_back({start, grain});
  EntityRequest activity{use.definition(), parts.activity, groups_for(retention.entity)};
  activity.setting.period = {starts.start.transform([&](Date day) { return start_of(day, grain, job.mart); }),
                             unfinished};
  activity.more.push_back({.grain = grain});

  if (!parts.age)
    job.add_note(
        cat("This is ", mart::describe(*retention.window), " after each cohort's first ", name_of(grain), '.'));
  job.add_note(cat("Periods are those in which the cohorts began. A cohort counts in a ", name_of(grain),
                   " only once that has ended."));
  auto following =
      std::make_shared<Cohorts>(retention, std::move(parts), EntityPlan(use, members), EntityPlan(use, activity));
  following->grain = grain;
  if (retention.of_amounts()) following->activity.total_quantity(job);
  return read_retention(use, retention, std::move(following));
}

}  // namespace martlet::metrics
