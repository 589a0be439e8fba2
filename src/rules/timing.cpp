// Periods in a query: the one that it covers, or several side by side, and the change from one to the next.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/calendar.h"
#include "rules/draft.h"
#include "rules/grammar.h"
#include "rules/measures.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using query::Comparison;
using query::Term;
using Op = Measure::Arithmetic::Op;

const Period& period_of(const Phrase& phrase) { return phrase.when->whole.period; }

TableId main_table(const Draft& draft) { return draft.listed ? *draft.listed : draft.all_figures().front()->table; }

// A table without a date may have a year: a number that only whole years can be held against.
std::optional<Field> year_column(const Scene& scene, TableId table) {
  std::vector<Field> found;
  for (std::size_t column = 0; column < scene.mart().tables[table].columns.size(); ++column) {
    const Field field{ColumnId{table, column}};
    if (scene.terrain.is_dated(field) && !is_time(scene.terrain.type_of(field)) &&
        policy::usable(scene.terrain.access_of(field)))
      found.push_back(field);
  }
  return found.size() == 1 ? std::optional(found[0]) : std::nullopt;
}

OrDoubt<Filter> during(const Scene& scene, const Phrase& phrase, const Field& field) {
  const Period& period = period_of(phrase);
  if (is_time(scene.terrain.type_of(field))) return Filter{Filter::During{field, period}};
  Filter::AllOf years;
  for (const auto& [edge, op] :
       {std::pair(period.start, Comparison::greater_equal), std::pair(period.end, Comparison::less)}) {
    if (edge && (edge->month() != 1 || edge->day() != 1))
      return refuse("unsupported", cat("The data has only years, so it cannot give ", scene.said(phrase), '.'));
    if (edge) years.filters.push_back({Filter::Compare{field, op, Value(std::int64_t{edge->year()})}});
  }
  return Filter{std::move(years)};
}

class PeriodPlacer {
 public:
  PeriodPlacer(Scene& scene, Draft& draft, Plan& plan)
      : scene_(scene), draft_(draft), query_(plan.query), table_(main_table(draft)) {}

  Done run() {
    Phrases& periods = draft_.periods;
    std::ranges::stable_sort(periods, {}, &Phrase::first);
    for (Phrase& period : periods) {
      if (!period.field && !scene_.mart().tables[table_].time && !has_own_time())
        period.field = year_column(scene_, table_);
      if (period.when->as_of && reads_level())
        period.when->whole.period = {period.when->as_of, period.when->as_of->plus_days(1)};
    }
    TRY(check_verb());
    split_range();
    TRY(side_conditions());
    if (periods.empty()) return {};
    if (periods[0].field && is_time(scene_.terrain.type_of(*periods[0].field)))
      query_.time = column_of(*periods[0].field);
    for (std::size_t at = 1; at < periods.size(); ++at) {
      const bool listed =
          draft_.has_between(periods[at - 1], periods[at], {Cue::and_, Cue::or_, Cue::comma, Cue::versus, Cue::than}) ||
          draft_.has(Cue::contrast) || draft_.change;
      if (draft_.share && !listed) return {};
      if (!listed) return scene_.unplaced(periods[at]);
    }
    if (is_compared()) return {};
    return cover(std::exchange(periods, {}));
  }

 private:
  [[nodiscard]] bool has_own_time() const {
    return std::ranges::any_of(query_.measures, [&](const Measure& measure) {
      const auto* named = std::get_if<Measure::Named>(&measure.kind);
      const auto* aggregation =
          named ? std::get_if<mart::Aggregation>(&scene_.mart().metrics[named->metric].definition) : nullptr;
      return aggregation && aggregation->time;
    });
  }
  [[nodiscard]] bool reads_level() const {
    return std::ranges::any_of(query_.measures,
                               [&](const Measure& measure) { return is_level(measure, scene_.mart()); });
  }

  // A person's own date is when they joined. In "members who came in May", May is about something else.
  Done check_verb() const {
    const auto& time = scene_.mart().tables[table_].time;
    if (!time || time->table != table_ || !scene_.terrain.is_people(table_) ||
        std::ranges::all_of(draft_.periods, [](const Phrase& period) { return period.field.has_value(); }))
      return {};
    for (std::size_t at = 0; at < scene_.tokens.size(); ++at) {
      const Token& token = scene_.tokens[at];
      const CueEntry* entry = english::cue(token.text);
      const bool passed_over =
          entry && entry->cue == Cue::soft &&
          std::ranges::none_of(draft_.words, [&](const Phrase& word) { return word.first <= at && at < word.last; });
      if (passed_over && (token.form == Form::past || token.text == "came") &&
          !english::in_topic("joining", token.text))
        return scene_.unplaced({.first = at, .last = at + 1});
    }
    return {};
  }

  // "The change from 2023 to 2024" names two periods, not one.
  void split_range() {
    const bool compares =
        (draft_.change || draft_.has(Cue::contrast)) && !draft_.step && !has_time_group(query_) && !draft_.listed;
    const auto is_list = [](const Phrase& condition) { return !condition.parts.empty(); };
    if (!compares || draft_.periods.size() != 1 || draft_.periods[0].when->ends.empty() ||
        (!draft_.change && (query_.measures.size() > 1 || std::ranges::any_of(draft_.conditions, is_list))))
      return;
    const Phrase range = draft_.periods[0];
    draft_.periods = {range, range};
    for (const std::size_t end : {0U, 1U}) draft_.periods[end].when = PeriodMatch{range.when->ends[end]};
    draft_.periods[1].lead = Cue::to;
  }

  // A period that is left out, or that follows some other date than the figures' own, is an ordinary condition.
  Done side_conditions() {
    const auto& time = scene_.mart().tables[table_].time;
    const bool has_plain = std::ranges::any_of(
        draft_.periods, [](const Phrase& period) { return !period.field && period.lead != Cue::not_; });
    const auto is_aside = [&](const Phrase& period) {
      if (period.lead == Cue::not_) return true;
      if (!period.field) return false;
      const TableId table = scene_.terrain.table_of(*period.field);
      const bool other_date =
          std::ranges::any_of(draft_.periods, [&](const Phrase& other) { return other.field != period.field; });
      return has_plain || other_date || draft_.listed || period.field->via ||
             (table != table_ && (!time || time->table != table));
    };
    Phrases aside;
    for (const Phrase& period : draft_.periods) {
      if (is_aside(period)) aside.push_back(period);
    }
    std::erase_if(draft_.periods,
                  [&](const Phrase& period) { return std::ranges::contains(aside, period.first, &Phrase::first); });
    for (std::size_t at = 0; at < aside.size(); ++at) {
      const Phrase& period = aside[at];
      if (!period.field && !time) return scene_.unplaced(period);
      Filter filter = TRY(during(scene_, period, period.field.value_or(Field{time.value_or(ColumnId{})})));
      if (at > 0 && period.field == aside[at - 1].field && period.lead != Cue::not_) {
        if (draft_.has(Cue::versus)) return scene_.unplaced(period);
        draft_.conditions.back().filter = Filter{Filter::AnyOf{{*draft_.conditions.back().filter, std::move(filter)}}};
        continue;
      }
      filter.negated = period.lead == Cue::not_;
      if (filter.negated && draft_.after(period).is_any({Cue::and_, Cue::or_}) &&
          draft_.after(draft_.after(period)).is(Kind::period))
        return scene_.unplaced(draft_.after(period));
      draft_.conditions.push_back(condition_from(period, std::move(filter), {.table = period.table}));
    }
    return {};
  }

  [[nodiscard]] bool is_compared() const {
    if (draft_.listed) return false;
    const bool asked = draft_.change || draft_.has(Cue::than) || draft_.step;
    if (draft_.periods.size() == 1) {
      const bool part =
          draft_.share && draft_.conditions.empty() && query_.groups.empty() && query_.measures.size() == 1;
      return part ||
             (asked && !has_time_group(query_) && !std::ranges::any_of(draft_.conditions, [&](const Phrase& condition) {
                return !condition.parts.empty() && !draft_.step;
              }));
    }
    if (has_time_group(query_)) return false;
    if (asked || draft_.has(Cue::versus) || draft_.has(Cue::contrast)) return true;
    return !draft_.has(Cue::or_) && !draft_.has(Cue::combined) && !draft_.notes.one_figure && !draft_.rank &&
           draft_.tests.empty() && !draft_.share;
  }

  // One period, or several taken together.
  Done cover(Phrases periods) {
    std::ranges::sort(periods, {}, [](const Phrase& period) { return period_of(period).start; });
    Period whole = period_of(periods[0]);
    bool unbroken = true;
    for (const Phrase& period : std::span(periods).subspan(1)) {
      if (!whole.end || !period_of(period).start || period_of(period).start < whole.end) return scene_.unplaced(period);
      unbroken = unbroken && period_of(period).start == whole.end;
      whole.end = period_of(period).end;
    }
    const std::optional<Field> field = periods[0].field.or_else(
        [&] { return scene_.mart().tables[table_].time.transform([](ColumnId time) { return Field{time}; }); });
    const bool by_year = field && !is_time(scene_.terrain.type_of(*field));
    if (!by_year) query_.period = whole;
    if (unbroken && !by_year) return {};
    if (!field || has_other_time(*field)) return scene_.unplaced(periods[1]);
    Filter::AnyOf any;
    for (const Phrase& period : periods) any.filters.push_back(TRY(during(scene_, period, *field)));
    query_.filters.push_back(any.filters.size() == 1 ? any.filters[0] : Filter{any});
    return {};
  }

  [[nodiscard]] bool has_other_time(const Field& field) const {
    return !query_.time && std::ranges::any_of(query_.measures, [&](const Measure& measure) {
      const auto* named = std::get_if<Measure::Named>(&measure.kind);
      const auto* aggregation =
          named ? std::get_if<mart::Aggregation>(&scene_.mart().metrics[named->metric].definition) : nullptr;
      return aggregation && aggregation->time && aggregation->time != column_of(field);
    });
  }

  Scene& scene_;
  Draft& draft_;
  query::BoundQuestion& query_;
  TableId table_;
};

class Comparer {
 public:
  Comparer(Scene& scene, Draft& draft, Plan& plan) : scene_(scene), draft_(draft), plan_(plan), query_(plan.query) {}

  Done run() {
    if (draft_.change && draft_.share) {
      if (draft_.share->cue.argument != "percent" && draft_.share->cue.argument != "fraction")
        return scene_.unplaced(*draft_.share);
      draft_.change->cue.topic = "relative";  // "by what percent did it change"
      draft_.share.reset();
    }
    if (draft_.share) return draft_.has(Cue::than) || draft_.step ? scene_.unplaced(*draft_.share) : Done{};
    const bool asked = draft_.change || draft_.has(Cue::than);
    if (!asked && !draft_.step && draft_.periods.empty()) return {};
    if (!draft_.tests.empty()) return scene_.unplaced(draft_.tests[0]);
    if (draft_.step && !has_time_group(query_) && draft_.periods.size() < 2) TRY(step_without_group());
    if (has_time_group(query_) && draft_.periods.empty()) return along_time();
    if (draft_.periods.size() == 1) add_period_before(std::nullopt);
    if (draft_.periods.empty()) return between_things();
    return between_periods();
  }

 private:
  [[nodiscard]] std::optional<TimeGrain> step() const {
    return draft_.step && !draft_.step->cue.argument.empty() ? group_of(scene_, *draft_.step).grain : std::nullopt;
  }

  // "Month on month in 2025" is a series; "year on year in March" is March against the March before.
  Done step_without_group() {
    const std::optional<Period> period =
        draft_.periods.empty() ? std::nullopt : std::optional(period_of(draft_.periods[0]));
    const bool closed = period && period->start && period->end;
    if (closed &&
        (!step() || draft_.step->is(Cue::earlier) || query::stepped(*period->start, *step(), 1) >= *period->end)) {
      add_period_before(step());
      return {};
    }
    if (!step() || draft_.step->is(Cue::earlier)) return ask_for_periods();
    query_.groups.push_back({std::nullopt, step()});
    query_.period = period;
    draft_.periods.clear();
    return {};
  }

  void add_period_before(std::optional<TimeGrain> grain) {
    Phrase earlier = draft_.periods[0];
    Period& period = earlier.when->whole.period;
    if (!period.start || !period.end || (!grain && !earlier.when->whole.grain && !draft_.step)) return;
    const query::Duration length = grain.or_else([&] { return earlier.when->whole.grain; })
                                       .transform(query::length_of)
                                       .value_or(query::Duration{0, period.end->days - period.start->days});
    period = {query::stepped(*period.start, length, -1), query::stepped(*period.end, length, -1)};
    earlier.lead = Cue::to;
    scene_.remarks.push_back(cat("compared with the figure ", query::describe(period)));
    draft_.periods.push_back(std::move(earlier));
  }

  [[nodiscard]] std::unexpected<Doubt> ask_for_periods() const {
    return ask_back("time_window", "Between which two periods?",
                    {"this year versus last year", "last month versus the month before", "by month"});
  }

  Done along_time() {
    if (!draft_.change && draft_.has(Cue::than))
      return scene_.unplaced(
          *std::ranges::find_if(draft_.words, [](const Phrase& word) { return word.is(Cue::than); }));
    // "How did sales change by month" is answered by the series itself.
    const bool tells_story = draft_.change && draft_.change->cue.topic.empty() && !draft_.rank && !draft_.step &&
                             !draft_.has(Cue::how_much) && scene_.tokens[0].text == "how";
    const bool only_series = !draft_.change && draft_.step->is(Cue::step) && query_.groups.back().grain == step();
    if (tells_story || only_series) return {};
    if (query_.measures.size() != 1) return scene_.unplaced(plan_.measures.back().words);
    const Measure now = query_.measures[0];
    const Measure before{Measure::Previous{shared(now), step()}};
    if (!draft_.change) {
      plan_.add(before, Plan::Role::plain, *draft_.step);
      return {};
    }
    return conclude(now, before);
  }

  Done between_periods() {
    if (draft_.periods.size() < 2) return ask_for_periods();
    const std::vector<Measure> measures = std::exchange(query_.measures, {});
    const std::vector<Plan::Column> columns = std::exchange(plan_.measures, {});
    for (std::size_t index = 0; index < measures.size(); ++index) {
      for (const Phrase& period : draft_.periods) {
        Measure measure = measures[index];
        if (period.field && !is_time(scene_.terrain.type_of(*period.field))) {
          measure.filters.push_back(TRY(during(scene_, period, *period.field)));
        } else {
          measure.period = period_of(period);
        }
        Phrase words = columns[index].words;
        words.when = period.when;
        plan_.add(std::move(measure), Plan::Role::of_period, std::move(words));
      }
    }
    if (!draft_.change && !draft_.has(Cue::than)) return draft_.rank ? scene_.unplaced(draft_.periods[1]) : Done{};
    if (query_.measures.size() != 2) return scene_.unplaced(draft_.periods.back());
    const bool reversed =
        !draft_.has(Cue::than) && period_of(draft_.periods[0]).start < period_of(draft_.periods[1]).start;
    return conclude(Measure(query_.measures[reversed ? 1 : 0]), Measure(query_.measures[reversed ? 0 : 1]));
  }

  // "The difference between Coffee and Tea sales", "between revenue and cost".
  Done between_things() {
    const auto pair =
        std::ranges::find_if(draft_.conditions, [](const Phrase& condition) { return condition.parts.size() == 2; });
    const bool of_difference =
        draft_.change && draft_.change->cue.argument.empty() && !scene_.text(*draft_.change).starts_with("change");
    if (query_.measures.size() == 2 && of_difference)
      return conclude(Measure(query_.measures[0]), Measure(query_.measures[1]));
    if (pair == draft_.conditions.end() || query_.measures.size() != 1 || !of_difference) {
      return draft_.change ? ask_for_periods()
                           : scene_.unplaced(*std::ranges::find_if(
                                 draft_.words, [](const Phrase& word) { return word.is(Cue::than); }));
    }
    Measure first = query_.measures[0];
    Measure second = first;
    first.filters.push_back(pair->parts[0]);
    second.filters.push_back(pair->parts[1]);
    draft_.conditions.erase(pair);
    return conclude(first, second);
  }

  Done conclude(const Measure& later, const Measure& earlier) {
    const auto more = std::ranges::find_if(
        draft_.words, [](const Phrase& word) { return word.is(Cue::than) && !word.cue.argument.empty(); });
    if (!draft_.change && more == draft_.words.end()) return ask_for_periods();
    const Phrase& word = draft_.change ? *draft_.change : *more;
    const bool falls = word.cue.argument == "fall" || word.cue.argument == "<";
    const bool directed = !draft_.change || (!word.cue.argument.empty() && word.cue.argument != "growth");
    // "Which regions grew" keeps those that did.
    if (directed && draft_.subject && !draft_.rank)
      query_.having.push_back({shared(later), falls ? Comparison::less : Comparison::greater, shared(earlier)});
    if (!draft_.change && !draft_.has(Cue::how_much)) return draft_.subject ? Done{} : scene_.unplaced(word);
    const std::size_t known = query_.measures.size();
    const bool swapped = falls && (draft_.rank ? word.first > draft_.rank->word.first : draft_.has(Cue::how_much));
    Measure change = change_between(word, later, earlier);
    if (swapped && std::get<Measure::Arithmetic>(change.kind).op == Op::subtract) {
      change = change_between(word, earlier, later);
    } else if (swapped && draft_.rank) {
      draft_.rank->descending = !draft_.rank->descending;
    }
    plan_.add(std::move(change), Plan::Role::change, word);
    const bool also_figures = !draft_.rank && draft_.before(word).is_any({Cue::and_, Cue::comma, Cue::have}) &&
                              word.first > plan_.measures[0].words.first;
    for (std::size_t group = 0; group < query_.groups.size(); ++group) query_.columns.push_back({Term::OfGroup{group}});
    for (std::size_t measure = also_figures ? 0 : known; measure <= known; ++measure)
      query_.columns.push_back({Term::OfMeasure{measure}});
    return {};
  }

  Scene& scene_;
  Draft& draft_;
  Plan& plan_;
  query::BoundQuestion& query_;
};

}  // namespace

Measure change_between(const Phrase& word, const Measure& later, const Measure& earlier) {
  const bool relative = word.cue.argument == "growth" || word.cue.argument == "grow" || word.cue.topic == "relative";
  return {Measure::Arithmetic{relative ? Op::growth : Op::subtract, shared(later), shared(earlier)}};
}

Done place_periods(Scene& scene, Draft& draft, Plan& plan) { return PeriodPlacer(scene, draft, plan).run(); }
Done add_comparison(Scene& scene, Draft& draft, Plan& plan) { return Comparer(scene, draft, plan).run(); }

}  // namespace martlet::rules
