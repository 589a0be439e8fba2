// A draft whose every phrase has its part becomes a BoundQuestion.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "query/calendar.h"
#include "query/names.h"
#include "rules/draft.h"
#include "rules/measures.h"
#include "rules/screen.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using query::Comparison;
using query::Function;
using query::Group;
using query::Term;

class Assembler {
 public:
  Assembler(Scene& scene, Draft& draft) : scene_(scene), terrain_(scene.terrain), draft_(draft), query_(plan_.query) {}

  OrDoubt<Plan> run() {
    TRY(draft_.is_listing() ? listing() : figures());
    for (const Phrase& condition : draft_.conditions) {
      // Two values of one column, not in one list, would leave no row.
      const auto clashes = [&](const Phrase& other) {
        return &other != &condition && is_value(other) && other.field == condition.field;
      };
      if (is_value(condition) && std::ranges::any_of(draft_.conditions, clashes)) return scene_.unplaced(condition);
      query_.filters.push_back(*condition.filter);
    }
    return std::move(plan_);
  }

 private:
  static bool is_value(const Phrase& condition) {
    return condition.field && !condition.filter->negated &&
           (condition.bare || std::holds_alternative<Filter::OneOf>(condition.filter->test));
  }

  // ---- Rows ----

  Done listing() {
    const TableId table = *draft_.listed;
    for (const auto* unused : {&draft_.share, &draft_.change, &draft_.step}) {
      if (*unused) return scene_.unplaced(**unused);
    }
    for (const Phrase& word : draft_.words) {
      if (word.is_any({Cue::than, Cue::running, Cue::trend})) return scene_.unplaced(word);
    }
    query_.listing = table;
    TRY(place_periods(scene_, draft_, plan_));
    TRY(listed_columns(table));
    if (!draft_.rank) return draft_.groups.empty() ? Done{} : scene_.unplaced(draft_.groups[0]);
    if (!draft_.groups.empty()) return rows_ranked_within_groups(table);
    const Field by = *draft_.rank->by->field;
    query_.order = {{{by}, draft_.rank->descending}};
    query_.limit = draft_.rank->count;
    query_.distinct = false;
    if (!draft_.shown.empty() && draft_.shown[0].first < draft_.subject->first) return {};
    if (query_.columns.empty()) query_.columns = {{Field{Field::Entity{table}}}};
    if (!std::ranges::contains(draft_.shown, by, &Phrase::field)) query_.columns.push_back({by});
    return {};
  }

  Done listed_columns(TableId table) {
    if (draft_.has(Cue::when) && draft_.shown.empty() && !draft_.rank) {
      const auto time = scene_.mart().tables[table].time;
      if (!time) return refuse("unsupported", cat(scene_.mart().tables[table].name, " has no date."));
      query_.columns = {{Field{*time}}};
      return {};
    }
    if (draft_.shown.empty()) return {};
    const bool labelled =
        draft_.subject && (draft_.subject->first < draft_.shown[0].first || draft_.subject->lead != Cue::nothing);
    const Field row{Field::Entity{draft_.subject ? draft_.subject->table : table}};
    const bool shows_label = std::ranges::any_of(draft_.shown, [&](const Phrase& shown) {
      return terrain_.canonical(*shown.field) == row || terrain_.has_word(*shown.field, "name");
    });
    if (labelled && !shows_label && !draft_.after(*draft_.subject).is(Cue::possessive)) query_.columns.push_back({row});
    for (const Phrase& shown : draft_.shown) query_.columns.push_back({*shown.field});
    const Phrase& first = draft_.shown[0];
    const bool of_named_row = std::ranges::any_of(
        draft_.conditions, [&](const Phrase& condition) { return condition.names_a_row && condition.table == table; });
    const bool asks_for_kinds = !draft_.subject && draft_.shown.size() == 1 && !of_named_row &&
                                terrain_.canonical(*first.field) != Field{Field::Entity{table}} &&
                                !terrain_.is_amount(*first.field) && !draft_.notes.lists_columns &&
                                !terrain_.has_word(*first.field, "name");
    query_.distinct = draft_.has(Cue::distinct) || asks_for_kinds;
    return {};
  }

  // "The longest film in each category": each row is a group of its own.
  Done rows_ranked_within_groups(TableId table) {
    query_.listing.reset();
    query_.columns.clear();
    add_groups();
    const Phrase figure = aggregate_of(scene_, Function::maximum, *draft_.rank->by, *draft_.rank->by->field);
    Measure measure = *figure.measure;
    std::get<Measure::Aggregate>(measure.kind).table = table;
    measure.name = terrain_.name_of(*draft_.rank->by->field);
    rank_by(plan_.add(std::move(measure), Plan::Role::plain, figure));
    return {};
  }

  // ---- Figures ----

  Done figures() {
    if (draft_.has(Cue::trend) &&
        std::ranges::none_of(draft_.groups, [](const Phrase& group) { return group.is(Kind::cue); }) && !draft_.step) {
      draft_.groups.push_back({.kind = Kind::cue, .cue = {Cue::series, "month"}});
      scene_.remarks.emplace_back("a trend is given by month");
    }
    TRY(check_figures_are_listed());
    TRY(localise());
    TRY(two_steps());
    const bool has_subject = draft_.subject && !(total_over_subject() && !draft_.rank);
    if (!draft_.tests.empty() && !has_subject &&
        (!draft_.figures.empty() && (draft_.figures[0].counted || draft_.subject)) &&
        (draft_.subject || draft_.figures[0].first < draft_.tests[0].first) && tests_things_counted())
      TRY(over_tested());
    add_groups();
    if (!draft_.tests.empty() && query_.groups.empty()) return scene_.unplaced(draft_.tests[0]);
    for (const Phrase* figure : draft_.all_figures()) add_figure(*figure);
    TRY(place_periods(scene_, draft_, plan_));
    TRY(add_comparison(scene_, draft_, plan_));
    if (draft_.share) TRY(add_share(scene_, draft_, plan_));
    if (draft_.has(Cue::running)) TRY(running_total());
    query_.having.append_range(thresholds());
    query_.include_empty |= draft_.notes.include_empty;
    if (draft_.rank) rank_by(ranked_measure());
    return show_fields();
  }

  // Two figures with no "and" between them are one thing said twice ("how many crates are in stock"), or misread.
  Done check_figures_are_listed() {
    Phrases& figures = draft_.figures;
    for (std::size_t at = figures.size(); at-- > 1;) {
      const Phrase& left = figures[at - 1];
      const Phrase& right = figures[at];
      const bool adopted = right.first >= draft_.words.back().last;
      const bool beside = !left.counted && draft_.has_between(left, right, {Cue::have});
      if (adopted || beside || left.last > right.first ||
          draft_.has_between(left, right,
                             {Cue::and_, Cue::comma, Cue::stop, Cue::versus, Cue::share, Cue::than, Cue::to}))
        continue;
      if (left.table != right.table || left.outer || right.outer ||
          columns_read(*left.measure, scene_.mart()) != columns_read(*right.measure, scene_.mart()) ||
          !adds_up(*left.measure, scene_.mart()))
        return scene_.unplaced(right);
      figures.remove(std::holds_alternative<Measure::Named>(right.measure->kind) ? at - 1 : at);
    }
    return {};
  }

  void add_figure(const Phrase& figure) {
    const std::string name = query::display_name(*figure.measure, scene_.mart());
    const auto same = [&](const Measure& known) { return query::display_name(known, scene_.mart()) == name; };
    const bool stands_aside = figure.is(Kind::test) && (!draft_.figures.empty() || draft_.rank);
    if (!stands_aside && std::ranges::none_of(query_.measures, same))
      plan_.add(*figure.measure, Plan::Role::plain, figure);
  }

  [[nodiscard]] std::size_t ranked_measure() const {
    for (std::size_t index = plan_.measures.size(); index-- > 0;) {
      if (plan_.measures[index].role == Plan::Role::change || plan_.measures[index].role == Plan::Role::share)
        return index;
    }
    const auto found = std::ranges::find(plan_.measures, draft_.rank->by->first,
                                         [](const Plan::Column& column) { return column.words.first; });
    if (found != plan_.measures.end()) return found - plan_.measures.begin();
    const std::string name = query::display_name(*draft_.rank->by->measure, scene_.mart());
    return std::ranges::find(query_.measures, name,
                             [&](const Measure& known) { return query::display_name(known, scene_.mart()); }) -
           query_.measures.begin();
  }

  void rank_by(std::size_t measure) {
    query_.limit = draft_.rank->count;
    for (std::size_t group = 0; group < query_.groups.size() && query_.limit; ++group) {
      if (group != plan_.subject_group) query_.limit_per.push_back(group);
    }
    for (const std::size_t group : query_.limit_per) query_.order.push_back({{Term::OfGroup{group}}});
    query_.order.push_back({{Term::OfMeasure{measure}}, draft_.rank->descending});
  }

  void add_groups() {
    const auto add = [&](const Phrase& noun) {
      const Group group = group_of(scene_, noun);
      const auto same = [&](const Group& known) {
        return known.grain == group.grain &&
               (known.field == group.field ||
                (known.field && group.field && terrain_.canonical(*known.field) == terrain_.canonical(*group.field)));
      };
      const std::size_t index = std::ranges::find_if(query_.groups, same) - query_.groups.begin();
      if (index == query_.groups.size()) query_.groups.push_back(group);
      query_.include_empty |= noun.lead == Cue::every;
      return index;
    };
    if (draft_.subject && !draft_.rank) plan_.subject_group = add(*draft_.subject);
    for (const Phrase& group : draft_.groups) add(group);
    if (draft_.subject && draft_.rank) plan_.subject_group = add(*draft_.subject);
  }

  std::vector<query::Threshold> thresholds() {
    std::vector<query::Threshold> all;
    for (const Phrase& test : draft_.tests) {
      for (const Bound& bound : test.bounds) all.push_back({shared(*test.measure), bound.op, bound.other});
      // Only "exactly none" asks for the groups that have no rows.
      const auto* number = std::get_if<Value>(&test.bounds[0].other);
      query_.include_empty |= test.bounds[0].op == Comparison::equal && number && to_double(*number) == 0;
    }
    return all;
  }

  // "Revenue from customers with over 5 orders" is one figure.
  [[nodiscard]] bool total_over_subject() const {
    return !draft_.tests.empty() && !draft_.figures.empty() && draft_.subject->lead == Cue::nothing &&
           draft_.figures[0].first < draft_.subject->first &&
           draft_.before(*draft_.subject).is_any({Cue::in, Cue::from, Cue::of, Cue::by});
  }
  [[nodiscard]] bool tests_things_counted() const {
    return draft_.subject || draft_.figures[0].table != draft_.tests[0].table ||
           column_of(*draft_.figures[0].counted).has_value() || draft_.groups.empty();
  }

  // "How many customers spent over 45".
  Done over_tested() {
    if (draft_.figures.size() > 1) return scene_.unplaced(draft_.figures[1]);
    Phrase& figure = draft_.figures[0];
    Measure::PerGroup steps{.function = Function::count, .having = thresholds()};
    if (draft_.subject) {
      if (!adds_up(*figure.measure, scene_.mart())) return scene_.unplaced(draft_.tests[0]);
      steps = {Function::sum, shared(*figure.measure), {group_of(scene_, *draft_.subject)}, steps.having};
    } else {
      steps.per = {{figure.counted}};
    }
    figure.measure = Measure{std::move(steps)};
    figure.table = draft_.tests[0].table;
    draft_.tests.clear();
    draft_.subject.reset();
    return {};
  }

  // In "revenue from Coffee and revenue from Tea", each condition is its own figure's.
  Done localise() {
    Phrases& figures = draft_.figures;
    if (figures.size() < 2 || draft_.share) return {};
    const auto owner_of = [&](const Phrase& phrase) {
      std::size_t owner = 0;
      while (owner + 1 < figures.size() && phrase.first > figures[owner].first &&
             (phrase.first > figures[owner + 1].first ||
              draft_.has_between(figures[owner], phrase, {Cue::and_, Cue::comma, Cue::versus})))
        ++owner;
      return owner;
    };
    for (Phrases* list : {&draft_.conditions, &draft_.periods}) {
      const Phrases all = *list;
      const auto is_inner = [&](const Phrase& phrase) {
        return phrase.first >= figures.front().last && phrase.first < figures.back().last;
      };
      const auto is_local = [&](const Phrase& phrase) {
        return is_inner(phrase) || std::ranges::any_of(all, [&](const Phrase& other) {
                 return is_inner(other) && other.field == phrase.field && owner_of(other) != owner_of(phrase);
               });
      };
      for (const Phrase& phrase : all) {
        if (!is_local(phrase)) continue;
        Measure& measure = *figures[owner_of(phrase)].measure;
        if (phrase.filter) {
          measure.filters.push_back(*phrase.filter);
          continue;
        }
        if (measure.period || phrase.lead == Cue::not_) return scene_.unplaced(phrase);
        measure.period = phrase.when->whole.period;
        if (phrase.field) measure.time = column_of(*phrase.field);
      }
      std::erase_if(*list, is_local);
    }
    return {};
  }

  // "Average revenue per customer" is a figure for each customer, and then their average.
  Done two_steps() {
    std::optional<Phrase> per = unit_of_average();
    bool used = false;
    for (const Phrase* known : draft_.all_figures()) {
      Phrase& figure = known == (draft_.rank && draft_.rank->by ? &*draft_.rank->by : nullptr) ? *draft_.rank->by
                       : known->is(Kind::test) ? draft_.tests[known - draft_.tests.data()]
                                               : draft_.figures[known - draft_.figures.data()];
      auto* aggregate = std::get_if<Measure::Aggregate>(&figure.measure->kind);
      const bool of_column = !figure.outer && aggregate && aggregate->function > Function::sum && per;
      if (of_column && per->is(Kind::table) && per->table == figure.table && aggregate->function == Function::average) {
        used = true;  // "average amount per order"
      } else if (of_column && is_unit_for_column(*per, *aggregate->field)) {
        figure.outer = std::exchange(aggregate->function, Function::sum);
      }
      if (!figure.outer) continue;
      if (!per) return ask_per(figure);
      figure.measure = Measure{Measure::PerGroup{*figure.outer, shared(*figure.measure), {group_of(scene_, *per)}}};
      used = true;
    }
    // "Revenue per customer by region" is more likely an average than a row for each customer.
    const auto is_coarser = [&](const Phrase& group) {
      return group.lead != Cue::per && !group.is(Kind::cue) && group_of(scene_, group) != group_of(scene_, *per) &&
             terrain_.reaches(per->table, group.table);
    };
    if (!used && per && per->is(Kind::table) && !draft_.rank && std::ranges::any_of(draft_.groups, is_coarser)) {
      const std::string words = scene_.typed(*per);
      return ask_back("metric_definition", cat("Do you want an average per ", one_line(words), ", or a row for each?"),
                      {"per " + words + " on average", "by " + words},
                      scene_.extent_of({.first = per->first - 1, .last = per->last}));
    }
    if (used) std::erase_if(draft_.groups, [&](const Phrase& group) { return group.first == per->first; });
    return {};
  }

  [[nodiscard]] std::optional<Phrase> unit_of_average() const {
    const auto figures = draft_.all_figures();
    const bool waits = std::ranges::any_of(figures, [](const Phrase* figure) { return figure->outer.has_value(); });
    for (const Phrase& group : draft_.groups) {
      const bool inside = group.lead == Cue::series &&
                          (group.last == figures[0]->first || group.first > figures[0]->first) &&
                          scene_.mentions("mean") &&
                          std::ranges::any_of(std::span(scene_.tokens).first(group.first),
                                              [](const Token& token) { return english::in_topic("mean", token.text); });
      if (group.lead == Cue::per || inside ||
          (waits && (group.lead == Cue::series ||
                     (group.lead == Cue::each && !group.is(Kind::field) && draft_.groups.size() == 1))))
        return group;
    }
    const auto one = std::ranges::find_if(draft_.words, [&](const Phrase& word) {
      return waits && word.is(Kind::table) && word.form == Form::plain && !word.implied &&
             !std::ranges::contains(draft_.groups, word.first, &Phrase::first) &&
             (!draft_.subject || draft_.subject->first != word.first);
    });
    return one == draft_.words.end() ? std::nullopt : std::optional(*one);
  }

  // "Average quantity per order" and "per day" add up first; "average price per category" does not.
  [[nodiscard]] bool is_unit_for_column(const Phrase& per, const Field& field) const {
    if (!terrain_.is_additive(field) || scene_.mart().column(*column_of(field)).stock != mart::Stock::none)
      return per.lead == Cue::series && terrain_.is_additive(field);
    const auto& time = scene_.mart().tables[terrain_.table_of(field)].time;
    if (per.is(Kind::cue))
      return per.lead == Cue::series || (per.cue.argument == "day" && !terrain_.has_word(field, "length"));
    return per.is(Kind::table) && time && time->table == per.table && per.table != terrain_.table_of(field) &&
           !terrain_.is_people(per.table);
  }

  [[nodiscard]] std::unexpected<Doubt> ask_per(const Phrase& figure) const {
    std::vector<std::string> options;
    for (TableId table = 0; table < scene_.mart().tables.size() && options.size() < 3; ++table) {
      const bool visible = terrain_.policy().table_access(table) == bind::Access::visible;
      if (visible && table != figure.table && terrain_.reaches(figure.table, table))
        options.push_back("per " + query::singular_words(scene_.mart().tables[table].name));
    }
    if (scene_.mart().tables[figure.table].time) options.append_range(std::vector<std::string>{"per day", "per month"});
    return ask_back("metric_definition",
                    cat("The ", query::name_of(*figure.outer), " of ",
                        query::display_name(*figure.measure, scene_.mart()), " per what?"),
                    options);
  }

  Done running_total() {
    if (!has_time_group(query_) || query_.measures.size() != 1)
      return ask_back("time_window", "A running total by which step?", {"by day", "by month", "by year"});
    query_.measures[0] = {Measure::RunningTotal{shared(query_.measures[0])}};
    return {};
  }

  // Fields of the rows that are grouped: "the top customers with their email".
  Done show_fields() {
    if (draft_.shown.empty()) return {};
    if (query_.groups.empty()) return scene_.unplaced(draft_.shown[0]);
    const std::size_t owner = plan_.subject_group.value_or(query_.groups.size() - 1);
    const Phrase& noun = draft_.subject ? *draft_.subject : draft_.groups.back();
    const bool replaces_label =
        (draft_.shown[0].first < noun.first && noun.is(Kind::table)) &&
        (draft_.before(noun).is(Cue::of) || std::ranges::any_of(draft_.shown, [&](const Phrase& shown) {
           return terrain_.has_word(*shown.field, "name") ||
                  terrain_.canonical(*shown.field) == query_.groups[owner].field;
         }));
    std::vector<Term> columns;
    for (std::size_t group = 0; group < query_.groups.size(); ++group) {
      if (group != owner || !replaces_label) columns.push_back({Term::OfGroup{group}});
    }
    for (const Phrase& shown : draft_.shown) {
      // A foreign key is fixed by the row that it leads to, as that row's key.
      const Field row = terrain_.canonical(*shown.field);
      const bool foreign = row == query_.groups[owner].field && terrain_.table_of(row) != shown.table;
      columns.push_back({foreign ? terrain_.key_of(terrain_.table_of(row)).value_or(row) : *shown.field});
    }
    if (query_.columns.empty()) {
      for (std::size_t measure = 0; measure < query_.measures.size(); ++measure)
        query_.columns.push_back({Term::OfMeasure{measure}});
    }
    std::erase_if(query_.columns, [](const Term& term) { return std::holds_alternative<Term::OfGroup>(term.of); });
    query_.columns.insert_range(query_.columns.begin(), columns);
    return {};
  }

  Scene& scene_;
  const Terrain& terrain_;
  Draft& draft_;
  Plan plan_;
  query::BoundQuestion& query_;
};

}  // namespace

std::size_t Plan::add(Measure measure, Role role, Phrase words) {
  const auto* arithmetic = std::get_if<Measure::Arithmetic>(&measure.kind);
  if (role == Role::share) measure.name = "share";
  if (role == Role::change && arithmetic && words.is(Cue::change))
    measure.name = arithmetic->op == Measure::Arithmetic::Op::growth ? "growth" : "change";
  query.measures.push_back(std::move(measure));
  measures.push_back({role, std::move(words)});
  return measures.size() - 1;
}

Group group_of(const Scene& scene, const Phrase& noun) {
  if (noun.is(Kind::table)) return {Field{Field::Entity{noun.table}}};
  if (!noun.is(Kind::cue)) {
    const Field row = scene.terrain.canonical(*noun.field);
    const auto column = column_of(*noun.field);
    if (column && scene.terrain.is_key(*column) && !english::in_topic("key_tail", scene.tokens[noun.last - 1].text) &&
        scene.terrain.join_from(*column))
      return {row};
    return {noun.field, is_time(scene.terrain.type_of(*noun.field)) ? std::optional(TimeGrain::day) : std::nullopt};
  }
  using enum query::TimeGrain;
  constexpr std::pair<std::string_view, TimeGrain> grains[] = {{"day", day},
                                                               {"week", week},
                                                               {"month", month},
                                                               {"quarter", quarter},
                                                               {"half", half},
                                                               {"year", year},
                                                               {"fiscal_quarter", fiscal_quarter},
                                                               {"fiscal_year", fiscal_year},
                                                               {"hour_of_day", hour_of_day},
                                                               {"day_of_week", day_of_week}};
  return {noun.field,
          std::ranges::find(grains, noun.cue.argument, &std::pair<std::string_view, TimeGrain>::first)->second};
}

bool has_time_group(const query::BoundQuestion& query) {
  return std::ranges::any_of(query.groups,
                             [](const Group& group) { return group.grain && !query::is_cyclic(*group.grain); });
}

OrDoubt<Plan> assemble(Scene& scene, Draft& draft) { return Assembler(scene, draft).run(); }

}  // namespace martlet::rules
