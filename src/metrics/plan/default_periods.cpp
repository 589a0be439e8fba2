// Finds the periods that hold today, and cuts or marks them.
#include "metrics/plan/default_periods.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/text.h"
#include "metrics/lower/groups.h"
#include "metrics/plan/date_filters.h"
#include "metrics/plan/measure_walk.h"
#include "metrics/time/grains.h"
#include "metrics/time/validity.h"
#include "query/calendar.h"
#include "query/describe/names.h"

namespace martlet::metrics {
namespace {

using Notes = std::vector<std::string>;

// The step of a group that runs along the time of events. A plain date, such as a birthday, is only a value.
std::optional<TimeGrain> timeline_step(const Group& group, const mart::Mart& mart) {
  if (const auto grain = group.field && !group.grain ? table_grain(*group.field, mart) : std::nullopt)
    return time_grain(*grain);
  const auto* column = group.field ? std::get_if<mart::ColumnId>(&group.field->target) : nullptr;
  return group.grain || (column && mart.tables[column->table].time == *column) ? step_of(group, mart) : std::nullopt;
}

std::optional<std::size_t> timeline_in(const std::vector<Group>& groups, const mart::Mart& mart) {
  const auto found =
      std::ranges::find_if(groups, [&](const Group& group) { return timeline_step(group, mart).has_value(); });
  return found == groups.end() ? std::nullopt : std::optional<std::size_t>(found - groups.begin());
}

bool holds_day(const Period& period, Date day) { return period.start <= day && (!period.end || day < *period.end); }

template <class Filters>
auto periods_tested(Filters& filters) {
  std::vector<decltype(&std::get<Filter::During>(filters.front().test).period)> periods;
  for (auto& filter : filters) {
    if (auto* during = std::get_if<Filter::During>(&filter.test); during && !filter.negated)
      periods.push_back(&during->period);
  }
  return periods;
}

bool any_measure(Measure measure, const auto& test) {
  bool found = false;
  for_each_measure(measure, {}, [&](Measure& part, const MeasureScope&) { found = found || test(part); });
  return found;
}

bool is_previous(const Measure& measure) { return std::holds_alternative<Measure::Previous>(measure.kind); }

std::string period_name(const Period& period) {
  const std::string words = describe(period);
  return words.starts_with("in ") || words.starts_with("on ") ? words.substr(3) : cat("The period ", words);
}

// Whether a measure reads an earlier period too: by itself, or as a metric with an offset.
bool looks_back(const Measure& measure, const mart::Mart& mart) {
  const auto is_offset = [](const mart::Metric* metric) {
    return std::holds_alternative<mart::Offset>(metric->over_time);
  };
  return is_previous(measure) || std::ranges::any_of(metrics_in(measure, mart), is_offset);
}

// ---- Like for like ----

int months_apart(Date earlier, Date later) {
  return (later.year() - earlier.year()) * 12 + later.month() - earlier.month();
}

// How far `whole` lies before `running`, if it is a finished span of the kind that `running` is or begins.
std::optional<Duration> distance_back(const Period& running, const Period& whole, Date today) {
  if (!running.start || !whole.start || !whole.end || *whole.end > *running.start) return std::nullopt;
  const bool by_month = whole.start->day() == 1 && whole.end->day() == 1 && running.start->day() == 1;
  const Duration length = by_month ? Duration{.months = months_apart(*whole.start, *whole.end)}
                                   : Duration{.days = whole.end->days - whole.start->days};
  const Duration back = by_month ? Duration{.months = months_apart(*whole.start, *running.start)}
                                 : Duration{.days = running.start->days - whole.start->days};
  if (length.months + length.days <= 0) return std::nullopt;
  const Date end = stepped(*running.start, length, 1);
  const bool in_step = by_month ? back.months % length.months == 0 : length.days == 7 && back.days % 7 == 0;
  const bool to_date = (!running.end || running.end == today.plus_days(1)) && in_step;
  return today < end && (running.end == end || to_date) ? std::optional(back) : std::nullopt;
}

// The question, and those whose one value stands among its figures. A series is left as it is.
void for_each_compared(BoundQuestion& question, const mart::Mart& mart, QuestionVisitor visit) {
  if (timeline_in(question.groups, mart)) return;
  visit(question);
  for_each_measure(question, [&](Measure& measure, const MeasureScope&) {
    if (auto* constant = std::get_if<Measure::Constant>(&measure.kind))
      for_each_question_in(constant->value, [&](BoundQuestion& inner) { for_each_compared(inner, mart, visit); });
  });
}

// The day after the last for which every measure has whole figures.
Date known_up_to(BoundQuestion& question, const mart::Mart& mart, Date today) {
  Date end = today.plus_days(1);
  const auto cut_at = [&](std::optional<mart::Grain> grain) {
    if (grain > mart::Grain::day) end = std::min(end, start_of(today, time_grain(*grain), mart));
  };
  for (const MeasuredRows& rows : rows_measured(question, mart)) {
    if (rows.time) cut_at(table_grain({*rows.time}, mart));
  }
  for_each_measure(question, [&](Measure& measure, const MeasureScope&) {
    for (const mart::Metric* metric : metrics_in(measure, mart)) cut_at(metric->grain);
  });
  return end;
}

// The periods of the figures that are not split along time.
std::vector<Period> periods_measured(BoundQuestion& question, const mart::Mart& mart) {
  std::vector<Period> periods;
  for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
    if (rows_measured(measure, scope, mart).empty()) return;
    if (scope.period) periods.push_back(*scope.period);
    for (const Period* period : periods_tested(scope.filters)) periods.push_back(*period);
  });
  return periods;
}

void replace_period(BoundQuestion& question, const Period& old, const Period& cut) {
  const auto replace = [&](auto& owner) {
    if (owner.period == old) owner.period = cut;
    for (Period* period : periods_tested(owner.filters)) {
      if (*period == old) *period = cut;
    }
  };
  replace(question);
  for_each_measure(question, [&](Measure& measure, const MeasureScope&) { replace(measure); });
}

Notes cut_to_same_days(BoundQuestion& question, const mart::Mart& mart, Date today) {
  std::vector<Period> periods;
  Date end = today.plus_days(1);
  for_each_compared(question, mart, [&](BoundQuestion& part) {
    periods.append_range(periods_measured(part, mart));
    end = std::min(end, known_up_to(part, mart, today));
  });
  const auto replace = [&](const Period& old, const Period& cut) {
    for_each_compared(question, mart, [&](BoundQuestion& part) { replace_period(part, old, cut); });
  };
  const auto running =
      std::ranges::find_if(periods, [&](const Period& one) { return one.start && holds_day(one, today); });
  if (running == periods.end() || end <= *running->start) return {};
  const Period so_far{running->start, end};

  std::vector<std::string> others;
  for (const Period& whole : periods) {
    const auto back = distance_back(*running, whole, today);
    if (!back) continue;
    // The 30th of a month is matched with all of February.
    const Date same = end.day() == 1 ? stepped(end, *back, -1) : stepped(end.plus_days(-1), *back, -1).plus_days(1);
    if (same >= *whole.end) continue;
    replace(whole, {whole.start, same});
    if (std::string words = describe(Period{whole.start, same}); !std::ranges::contains(others, words))
      others.push_back(std::move(words));
  }
  bool steps_back = false;
  for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
    steps_back = steps_back || (looks_back(measure, mart) && scope.period == *running && running->end > end);
  });
  if (others.empty() && !steps_back) return {};
  replace(*running, so_far);
  return {cat(period_name(*running), " is not over, so the same days of each period are compared: ", describe(so_far),
              others.empty() ? "" : ", and ", join(others, ", and "), '.')};
}

// ---- Unfinished steps ----

bool compares_steps(const Measure& measure, std::size_t timeline, const mart::Mart& mart) {
  // A metric that is only an offset shows an earlier figure, and compares nothing with it.
  if (const auto metrics = metrics_in(measure, mart); metrics.size() > 1)
    return !std::holds_alternative<mart::Offset>(metrics.front()->over_time) && looks_back(measure, mart);
  if (const auto* rank = std::get_if<Measure::Rank>(&measure.kind))
    return !std::ranges::contains(rank->within, timeline);
  if (const auto* rolling = std::get_if<Measure::Rolling>(&measure.kind)) return rolling->function == Function::average;
  return std::holds_alternative<Measure::Arithmetic>(measure.kind) && any_measure(measure, is_previous);
}

bool ranks_or_compares(const BoundQuestion& question, std::size_t timeline, const mart::Mart& mart) {
  const bool ranks = !question.order.empty() &&
                     std::holds_alternative<Term::OfMeasure>(question.order.front().term.of) &&
                     !std::ranges::contains(question.limit_per, timeline);
  const auto compares = [&](const Measure& measure) {
    return any_measure(measure, [&](const Measure& part) { return compares_steps(part, timeline, mart); });
  };
  const auto tests = [&](const Threshold& threshold) {
    const auto* other = std::get_if<MeasurePointer>(&threshold.other);
    return (threshold.measure && compares(*threshold.measure)) ||
           (other && *other && any_measure(**other, is_previous));
  };
  return ranks || std::ranges::any_of(question.measures, compares) || std::ranges::any_of(question.having, tests);
}

// Ends the rows of a question or a measure before the step that holds today. False if they end before it anyway, or if
// nothing would be left.
bool end_before_today(auto& owner, const MeasureScope& scope, const Group& group, const mart::Mart& mart, Date today,
                      bool keeps_later) {
  const Period step = period_holding(today, *timeline_step(group, mart), mart);
  std::vector<const Period*> bounds = periods_tested(scope.filters);
  if (scope.period) bounds.push_back(&*scope.period);
  const auto misses = [&](const Period* one) {
    return one->start >= step.start || (one->end && one->end <= step.start);
  };
  if (std::ranges::any_of(bounds, misses)) return false;
  const auto field = group.field ? group.field : scope.time.transform([](mart::ColumnId time) { return Field{time}; });
  // Dates that a question chooses, such as those on which bills are due, may well lie ahead.
  const auto* column = field ? std::get_if<mart::ColumnId>(&field->target) : nullptr;
  if (field && keeps_later && (!column || mart.tables[column->table].time != *column || table_grain(*field, mart))) {
    owner.filters.push_back({Filter::During{*field, step}, true});
  } else if (group.field) {
    owner.filters.push_back({Filter::During{*group.field, {.end = step.start}}});
  } else {
    owner.period = Period{scope.period ? scope.period->start : std::nullopt, step.start};
  }
  return true;
}

// The rows that are read over the scope's period. A weekly metric, say, has been given whole weeks of its own.
std::vector<MeasuredRows> rows_over_period(Measure measure, const MeasureScope& around, const mart::Mart& mart) {
  std::vector<MeasuredRows> found;
  for_each_measure(measure, around, [&](Measure& part, const MeasureScope& scope) {
    if (scope.period == around.period) found.append_range(rows_measured(part, scope, mart));
  });
  return found;
}

std::vector<MeasuredRows> rows_over_period(BoundQuestion& question, const mart::Mart& mart) {
  std::vector<MeasuredRows> found;
  for_each_measure(question, [&](Measure& part, const MeasureScope& scope) {
    if (scope.period == question.period) found.append_range(rows_measured(part, scope, mart));
  });
  return found;
}

// The days that a scope allows along a group's date.
Period bounds_along(const Group& group, const MeasureScope& scope, const std::vector<MeasuredRows>& measured) {
  const auto follows = [&](const Field& date) {
    return std::ranges::all_of(measured,
                               [&](const MeasuredRows& rows) { return rows.time && date == Field{*rows.time}; });
  };
  Period days = scope.period && (!group.field || follows(*group.field)) ? *scope.period : Period{};
  for (const Filter& filter : scope.filters) {
    const auto* during = filter.negated ? nullptr : std::get_if<Filter::During>(&filter.test);
    if (during && (group.field ? during->field == group.field : follows(during->field)))
      days = overlap(days, during->period);
  }
  return days;
}

// A year's number is a step of time. So is a month's, beside its year or in a period that cannot hold it twice.
std::vector<Group> with_numbers_as_steps(const std::vector<Group>& groups, const MeasureScope& scope,
                                         const std::vector<MeasuredRows>& measured, const mart::Mart& mart,
                                         Date today) {
  using Part = Derivation::DatePart::Part;
  std::vector<Group> steps;
  for (const Group& group : groups) {
    steps.push_back(plain_group(group));
    const auto* number = group.field ? derived_as<Derivation::DatePart>(*group.field) : nullptr;
    const auto* column = number ? std::get_if<mart::ColumnId>(&number->of.target) : nullptr;
    if (!column || mart.tables[column->table].time != *column) continue;
    const Period days = bounds_along({number->of}, scope, measured);
    const auto is_within = [&](TimeGrain cycle) {
      return days.start && days.end.value_or(today) <= stepped(*days.start, cycle, 1);
    };
    const bool once = is_within(TimeGrain::year) ||
                      std::ranges::contains(groups, Group{derived({Derivation::DatePart{Part::year, number->of}})});
    if (number->part == Part::year) steps.back() = {number->of, TimeGrain::year};
    if (number->part == Part::quarter && once) steps.back() = {number->of, TimeGrain::quarter};
    if (number->part == Part::month && once) steps.back() = {number->of, TimeGrain::month};
    if (number->part == Part::day && is_within(TimeGrain::month)) steps.back() = {number->of, TimeGrain::day};
  }
  return steps;
}

// Of the groups that run along time, the one with the shortest step. Those in `apart` come last.
std::optional<std::size_t> finest_timeline(const std::vector<Group>& groups, const std::vector<std::size_t>& apart,
                                           const mart::Mart& mart) {
  const auto rank = [&](std::size_t index) {
    const Duration length = length_of(*timeline_step(groups[index], mart));
    return std::tuple(std::ranges::contains(apart, index), length.months, length.days);
  };
  std::optional<std::size_t> finest;
  for (std::size_t index = 0; index < groups.size(); ++index) {
    if (timeline_step(groups[index], mart) && (!finest || rank(index) < rank(*finest))) finest = index;
  }
  return finest;
}

// Narrows the rows of a question or a measure to the steps that its period holds whole, if it holds any.
Notes drop_clipped_steps(auto& owner, MeasureScope& scope, const Group& group,
                         const std::vector<MeasuredRows>& measured, const mart::Mart& mart, Date today) {
  const TimeGrain grain = *timeline_step(group, mart);
  const auto is_clipped = [&](const MeasuredRows& rows) {
    return rows.time && (rows.chosen || !starts_validity(rows.time, mart)) &&
           table_grain({*rows.time}, mart).transform(time_grain) != grain;
  };
  if (std::ranges::none_of(measured, is_clipped)) return {};
  const Period asked = bounds_along(group, scope, measured);
  const Date running = start_of(today, grain, mart);
  const bool reaches_today = asked.start <= today && (!asked.end || *asked.end > running);
  Period whole = asked;
  if (asked.start) whole.start = period_holding(asked.start->plus_days(-1), grain, mart).end;
  if (asked.end && !reaches_today) whole.end = start_of(*asked.end, grain, mart);
  const std::optional<Date> end = reaches_today ? running : whole.end;
  if (whole == asked || (end && whole.start >= end)) return {};
  Notes notes;
  for (const auto bound : {&Period::start, &Period::end}) {
    if (whole.*bound != asked.*bound)
      notes.push_back(
          cat(step_name(*(asked.*bound), grain, mart), " is only partly in the period, so it is left out."));
  }
  if (group.field && bounds_along(group, {.period = scope.period}, measured) != asked) {
    scope.filters.push_back(owner.filters.emplace_back(Filter::During{*group.field, whole}));
  } else {
    owner.period = scope.period = whole;
  }
  return notes;
}

// An end added here would pass for the period that a metric asks for.
bool lacks_required_period(BoundQuestion& question, const mart::Mart& mart) {
  bool lacks = false;
  for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
    lacks = lacks || (!scope.period && periods_tested(scope.filters).empty() &&
                      std::ranges::any_of(metrics_in(measure, mart), &mart::Metric::requires_time_window));
  });
  return lacks;
}

}  // namespace

std::string step_name(Date day, TimeGrain grain, const mart::Mart& mart) {
  if (grain == TimeGrain::day) return "Today";
  const Period step = period_holding(day, grain, mart);
  return describe(step).starts_with("in ") ? period_name(step)
                                           : cat("The ", name_of(grain), " from ", step.start->text());
}

Notes compare_like_for_like(BoundQuestion& question, const mart::Mart& mart, Date today) {
  Notes notes = cut_to_same_days(question, mart, today);
  // The figures that rows have of their own are compared with one another, and not with the question's.
  for_each_field_set(question, [&](const std::vector<Field*>& fields) {
    BoundQuestion side_by_side;
    for (const Field* field : fields) side_by_side.measures.push_back({Measure::Constant{*field}});
    notes.append_range(cut_to_same_days(side_by_side, mart, today));
    for (std::size_t i = 0; i < fields.size(); ++i)
      *fields[i] = std::get<Measure::Constant>(side_by_side.measures[i].kind).value;
  });
  return notes;
}

Notes leave_out_unfinished(BoundQuestion& question, const mart::Mart& mart, Date today) {
  Notes notes;
  if (lacks_required_period(question, mart)) return notes;
  const auto leave_out = [&](auto& owner, MeasureScope scope, const Group& group,
                             const std::vector<MeasuredRows>& measured, bool keeps_later) {
    notes.append_range(drop_clipped_steps(owner, scope, group, measured, mart, today));
    if (end_before_today(owner, scope, group, mart, today, keeps_later))
      notes.push_back(cat(step_name(today, *timeline_step(group, mart), mart), " is not over, so it is left out."));
  };
  const MeasureScope whole{question.period, question.time, question.filters};
  const std::vector<MeasuredRows> measured = rows_over_period(question, mart);
  const std::vector<Group> groups = with_numbers_as_steps(question.groups, whole, measured, mart, today);
  if (const auto timeline = finest_timeline(groups, question.limit_per, mart);
      timeline && ranks_or_compares(question, *timeline, mart)) {
    const bool steps_back =
        std::ranges::any_of(question.measures, [](const Measure& one) { return any_measure(one, is_previous); });
    const Group& group = groups[*timeline];
    leave_out(question, whole, group, measured, !question.include_empty && !steps_back);
    for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
      if (measure.period && !group.field)
        leave_out(measure, scope, group, rows_over_period(measure, scope, mart), false);
    });
  }
  for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
    const auto* steps = std::get_if<Measure::PerGroup>(&measure.kind);
    if (!steps || steps->function == Function::sum || steps->function == Function::count) return;
    const std::vector<MeasuredRows> inside = rows_over_period(measure, scope, mart);
    const std::vector<Group> per = with_numbers_as_steps(steps->per, scope, inside, mart, today);
    if (const auto timeline = finest_timeline(per, {}, mart))
      leave_out(measure, scope, per[*timeline], inside, !question.include_empty);
  });
  return notes;
}

Notes fit_periods_to_grain(BoundQuestion& question, const mart::Mart& mart, Date today) {
  Notes notes;
  for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
    const auto metrics = metrics_in(measure, mart);
    const auto grained =
        std::ranges::find_if(metrics, [](const mart::Metric* metric) { return metric->grain.has_value(); });
    if (grained == metrics.end() || !periods_tested(scope.filters).empty()) return;
    const TimeGrain grain = time_grain(*(*grained)->grain);
    const auto timeline = timeline_in(scope.groups, mart);
    if (!timeline && !scope.period) {
      measure.period = period_holding(today, grain, mart, -1);
      if (measure.name.empty()) measure.name = snake_case(display_name({measure.kind, measure.filters}, mart));
      notes.push_back(cat("The figure for ", plain_words((*grained)->name), " is that of the last whole ",
                          name_of(grain), ", ", describe(*measure.period), '.'));
    }
    if (!timeline || !scope.period || timeline_step(scope.groups[*timeline], mart) != grain) return;
    Period whole = *scope.period;
    if (whole.start) whole.start = start_of(*whole.start, grain, mart);
    if (whole.end && *whole.end <= today) whole.end = period_holding(whole.end->plus_days(-1), grain, mart).end;
    if (whole == *scope.period) return;
    if (measure.name.empty()) measure.name = snake_case(display_name(measure, mart));
    measure.period = whole;
    notes.push_back(cat("The period is widened to whole ", name_of(grain), "s, ", describe(whole), '.'));
  });
  return notes;
}

Notes mark_running_periods(BoundQuestion& question, const mart::Mart& mart, Date today) {
  Notes notes;
  for_each_measure(question, [&](Measure& measure, const MeasureScope& scope) {
    const auto is_flow = [&](const MeasuredRows& rows) { return rows.chosen || !starts_validity(rows.time, mart); };
    if (timeline_in(question.groups, mart) || !std::ranges::any_of(rows_measured(measure, scope, mart), is_flow))
      return;
    const Period period = scope.period.value_or(Period{});
    if (period.start && period.end && holds_day(period, today) &&
        (*period.end > today.plus_days(1) || period.start == today))
      notes.push_back(cat(period.start == today && period.end == today.plus_days(1) ? "Today" : period_name(period),
                          " is not over yet."));
  });
  return notes;
}

}  // namespace martlet::metrics
