// Gives a query the columns and the order that its "return" and "sort by" clauses ask for.
#include "rules/output.h"

#include <algorithm>

#include "base/text.h"
#include "rules/grammar.h"
#include "rules/output_item.h"

namespace martlet::rules {
namespace {

using Kind = Phrase::Kind;
using Role = Plan::Role;
using query::Group;
using query::Term;

bool same_term(const Term& one, const Term& other) {
  if (one.of.index() != other.of.index()) return false;
  return std::visit(Overloaded{[&](const Field& field) { return field == std::get<Field>(other.of); },
                               [&]<class T>(const T& indexed) { return indexed.index == std::get<T>(other.of).index; }},
                    one.of);
}

// A key that is only a direction: "descending", "oldest first", "alphabetically".
OrDoubt<Term> implied_key(const Scene& scene, const SortKey& key, const Plan& plan) {
  const query::BoundQuestion& query = plan.query;
  const bool by_time = key.topic == "time" || key.topic == "age";
  if (query.listing) {
    const auto& time = scene.mart().tables[*query.listing].time;
    if (key.topic == "label")
      return query.columns.size() == 1 ? query.columns[0] : Term{Field{Field::Entity{*query.listing}}};
    const auto shows_date = [&](const Term& term) {
      return std::holds_alternative<Field>(term.of) && is_time(scene.terrain.type_of(std::get<Field>(term.of)));
    };
    if (key.topic == "time" && std::ranges::count_if(query.columns, shows_date) == 1)
      return *std::ranges::find_if(query.columns, shows_date);
    if (by_time && time && (key.topic == "time" || !scene.terrain.is_people(*query.listing))) return Term{Field{*time}};
    if (!query.order.empty()) return query.order[0].term;
    if (key.topic.empty() || by_time)
      return query.columns.size() == 1 ? OrDoubt<Term>(query.columns[0]) : scene.unplaced(key.place);
    return Term{TRY(measured_by(scene, key.place, key.topic, *query.listing))};
  }
  if (!by_time && key.topic != "label") {
    if (!query.order.empty()) return query.order.back().term;
    return query.columns.empty() || !std::holds_alternative<Term::OfMeasure>(query.columns.back().of) ||
                   plan.measures.back().role == Role::plain
               ? Term{Term::OfMeasure{0}}
               : query.columns.back();
  }
  const auto group =
      std::ranges::find_if(query.groups, [&](const Group& one) { return one.grain.has_value() == by_time; });
  return group == query.groups.end()
             ? scene.unplaced(key.place)
             : OrDoubt<Term>(Term{Term::OfGroup{static_cast<std::size_t>(group - query.groups.begin())}});
}

Done apply_sort(Scene& scene, const std::vector<SortKey>& keys, const ReadItem& read_item, Plan& plan) {
  query::BoundQuestion& query = plan.query;
  std::vector<query::Order> order;
  for (const SortKey& key : keys) {
    const Term term = TRY(key.words.empty() ? implied_key(scene, key, plan) : read_item(key.words));
    const auto* field = std::get_if<Field>(&term.of);
    const bool figure = std::holds_alternative<Term::OfMeasure>(term.of);
    const bool backwards = key.topic == "age" && !figure && !(field && scene.terrain.is_amount(*field));
    const bool as_ranked =
        !query.order.empty() && same_term(query.order.back().term, term) && query.order.back().descending;
    order.push_back({term, key.descending ? *key.descending != backwards : query.order.empty() ? figure : as_ranked});
    if (!key.descending && figure && query.order.empty())
      scene.remarks.emplace_back("figures are sorted from the highest down");
  }
  if (query.order.empty() || !query.limit) {
    query.order = std::move(order);
    return {};
  }
  // The order decides which rows the limit keeps, so the ranking's own keys must stay in front.
  const query::Order ranked = query.order.back();
  const bool breaks_ties = keys[0].place.is(Cue::ties);
  auto next = std::ranges::find_if(order, [&](const query::Order& key) {
    const auto* group = std::get_if<Term::OfGroup>(&key.term.of);
    return !group || !std::ranges::contains(query.limit_per, group->index);
  });
  const bool repeats =
      next != order.end() && same_term(next->term, ranked.term) && next->descending == ranked.descending;
  if (!repeats && !breaks_ties && next != order.end())
    return refuse("unsupported", "I cannot pick rows by one order and show them in another.");
  if (!repeats) order.insert(next, ranked);
  query.order = std::move(order);
  return {};
}

}  // namespace

void adopt_output(Scene& scene, const Clauses& clauses, Draft& draft) {
  const bool has_figure = !draft.figures.empty() || !draft.tests.empty() || (draft.rank && draft.rank->by);
  const bool has_noun =
      std::ranges::any_of(draft.nouns, [](const Phrase& noun) { return !noun.implied; }) || draft.has(Cue::who);
  const auto is_grain = [](const Phrase& phrase) { return phrase.is(Kind::cue); };
  const bool has_grain =
      std::ranges::any_of(draft.groups, is_grain) || std::ranges::any_of(draft.nouns, is_grain) || draft.step;
  for (Phrases item : clauses.output) {
    const bool grain = item.size() == 1 && item[0].is(Cue::grain);
    if (grain && has_figure && !has_grain && !draft.rank) draft.groups.push_back(item[0]);
    // "Whose sales fell the most? Return the customer."
    const bool lacks_subject = draft.rank && has_figure && draft.nouns.empty() && draft.groups.empty();
    if ((has_figure && !lacks_subject) || grain || !read_clause(scene, item, draft.notes)) continue;
    std::erase_if(item, is_glue);
    if (item.size() != 1) continue;
    if (lacks_subject) {
      const bool names_rows =
          item[0].is(Kind::table) ||
          (item[0].is(Kind::field) && scene.terrain.canonical(*item[0].field) == Field{Field::Entity{item[0].table}});
      if (names_rows && !draft.subject) draft.subject = item[0];
      continue;
    }
    if (item[0].is(Kind::figure)) draft.figures.push_back(item[0]);
    if (item[0].is(Kind::field) && !has_noun) draft.nouns.push_back(item[0]);
  }
}

Done apply_output(Scene& scene, const Clauses& clauses, const Draft& draft, Plan& plan) {
  const ReadItem read_item = item_reader(scene, draft, plan);
  std::vector<Term> columns;
  for (const Phrases& item : clauses.output) columns.push_back(TRY(read_item(item)));
  if (!columns.empty()) plan.query.columns = std::move(columns);
  if (clauses.sort.empty()) return {};
  if (plan.query.columns.empty() && !plan.query.listing) {
    // A figure that is only sorted by is not shown.
    for (std::size_t group = 0; group < plan.query.groups.size(); ++group)
      plan.query.columns.push_back({Term::OfGroup{group}});
    for (std::size_t measure = 0; measure < plan.measures.size(); ++measure)
      plan.query.columns.push_back({Term::OfMeasure{measure}});
  }
  const std::size_t groups = plan.query.groups.size();
  TRY(apply_sort(scene, clauses.sort, read_item, plan));
  return groups == plan.query.groups.size() ? Done{} : scene.unplaced(clauses.sort[0].place);
}

}  // namespace martlet::rules
