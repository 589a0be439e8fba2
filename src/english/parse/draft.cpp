#include "english/parse/draft.h"

#include <algorithm>
#include <utility>

namespace martlet::english {

Draft::Draft(Attempt& shared, std::vector<Piece> cover)
    : attempt(shared),
      chart(shared.chart),
      schema(chart.schema),
      mart(chart.mart),
      evidence(shared.evidence),
      pieces(std::move(cover)) {
  for (std::size_t at = 0; at < pieces.size(); ++at) {
    const Phrase* condition = pieces[at]->restricted_by;
    if (condition != nullptr && !std::ranges::contains(pieces, condition, &Piece::phrase))
      pieces.insert(pieces.begin() + static_cast<std::ptrdiff_t>(++at), {condition});
  }
}

std::size_t Draft::choose(std::size_t among) {
  constexpr std::size_t most_choices = 8;
  if (among <= 1) return 0;
  attempt.asked.push_back(static_cast<std::uint8_t>(std::min(among, most_choices)));
  return attempt.asked.size() <= attempt.answers.size() ? attempt.answers[attempt.asked.size() - 1] : 0;
}

Piece* Draft::find(Mark mark) {
  const auto found = std::ranges::find_if(pieces, [&](const Piece& piece) { return !piece.used && piece.is(mark); });
  return found == pieces.end() ? nullptr : &*found;
}

Piece* Draft::find(Kind kind) {
  const auto found = std::ranges::find_if(pieces, [&](const Piece& piece) { return !piece.used && piece.is(kind); });
  return found == pieces.end() ? nullptr : &*found;
}

Piece* Draft::take(Mark mark) {
  Piece* piece = find(mark);
  if (piece != nullptr) piece->used = true;
  return piece;
}

std::vector<Piece*> Draft::unused(Kind kind) {
  std::vector<Piece*> found;
  for (Piece& piece : pieces) {
    if (!piece.used && piece.is(kind)) found.push_back(&piece);
  }
  return found;
}

void Draft::replace(Piece& piece, Phrase phrase) {
  phrase.first = piece->first;
  phrase.last = piece->last;
  piece.phrase = &attempt.made.emplace_back(std::move(phrase));
  piece.used = false;
}

std::size_t Draft::clause_end(std::size_t from) const {
  const auto ends = [](const Piece& piece) {
    return piece.after(Glue::stop) || piece.after(Glue::but) || piece.after(Glue::request) || piece.is(Kind::sort) ||
           piece.is(Kind::grouping) || piece.is(Mark::output) || piece.is(Mark::direction) || piece.in_output;
  };
  return std::find_if(pieces.begin() + static_cast<std::ptrdiff_t>(from) + 1, pieces.end(), ends) - pieces.begin();
}

bool Draft::is_grouped() const {
  return !figures.empty() || !thresholds.empty() ||
         std::ranges::any_of(order, [](const Ranking& ranking) { return ranking.key.measure != nullptr; });
}

bool Draft::names(TableId table) const {
  return std::ranges::any_of(pieces, [&](const Piece& piece) { return piece->names_table && piece->table == table; });
}

bool Draft::needs_naming(JoinId id) const {
  const mart::Join& join = mart.joins[id];
  const auto parallel = [&](Step step) {
    return !step.down && step.join != id && mart.joins[step.join].to == join.to && mart.joins[step.join].name.empty();
  };
  return !join.name.empty() || join.from == join.to ||
         std::ranges::any_of(chart.lexicon.paths.steps_from(join.from), parallel);
}

std::optional<Route> Draft::route(TableId from, TableId to, std::optional<JoinId> via) {
  if (!std::ranges::contains(tables, from)) tables.push_back(from);
  if (from == to) return Route{};
  const auto [known, fresh] = attempt.routes.try_emplace(from * mart.tables.size() + to);
  if (fresh) known->second = chart.lexicon.paths.between(from, to);
  const auto cost_of = [&](const Route& way) {
    double cost = via && !std::ranges::contains(way, *via, &Step::join) ? 100 : 0;
    for (std::size_t at = 0; at < way.size(); ++at) {
      const bool asked_for =
          std::ranges::any_of(pieces, [&](const Piece& piece) { return piece->via == way[at].join; });
      const TableId table = way[at].destination(mart);
      cost += asked_for ? -0.5 : 1;
      if (!asked_for && !mart.joins[way[at].join].name.empty()) cost += 0.3;
      if (std::ranges::contains(joins, way[at].join)) cost -= 0.4;
      if (table != to && names(table)) cost -= 1.2;
      if (at > 0 && way[at].down && !way[at - 1].down) cost += 0.9;  // two things that only share a parent
    }
    return cost;
  };
  std::vector<std::pair<double, const Route*>> ways;
  for (const Route& way : known->second) ways.emplace_back(cost_of(way), &way);
  std::ranges::stable_sort(ways, {}, &std::pair<double, const Route*>::first);
  if (ways.empty() || ways[0].first > 50) return std::nullopt;
  const auto close = std::ranges::count_if(ways, [&](const auto& way) { return way.first < ways[0].first + 0.95; });
  const auto [cost, way] = ways[choose(std::min<std::size_t>(close, 3))];
  if (cost > ways[0].first + 0.01) evidence.pay(2 * (cost - ways[0].first), "route", "longer");
  for (std::size_t at = 0; at < way->size(); ++at) {
    const Step step = (*way)[at];
    if (std::ranges::contains(joins, step.join)) continue;
    joins.push_back(step.join);
    evidence.pay(0.2, "join", step.down ? "down" : "up");
    if (at > 0 && step.down && !(*way)[at - 1].down)
      evidence.pay(0.8, "join", "through a parent", yes_or_no(names(mart.joins[step.join].to)));
    if (!std::ranges::contains(tables, step.destination(mart))) tables.push_back(step.destination(mart));
  }
  return *way;
}

std::optional<Field> Draft::reach(TableId from, Field field) {
  if (field.via) {
    if (!route(from, mart.joins[*field.via].from) && !route(from, table_of(field))) return std::nullopt;
    joins.push_back(*field.via);
    return field;
  }
  const std::optional<Route> way = route(from, table_of(field));
  if (!way) return std::nullopt;
  for (const Step step : *way) {
    if (needs_naming(step.join)) field.via = step.join;
  }
  if (field.via || way->size() < 2) return field;
  // The compiler takes the shortest way, unless it is told a join of another.
  const std::vector<Route> usual = query::routes(from, table_of(field), {}, mart);
  for (const Step step : *way) {
    const auto lacks = [&](const Route& other) { return other != *way && !std::ranges::contains(other, step); };
    if (!field.via && std::ranges::any_of(usual, lacks)) field.via = step.join;
  }
  return field;
}

std::size_t Draft::add_measure(const Measure& measure) {
  const auto known = std::ranges::find(question.measures, measure);
  if (known != question.measures.end()) return known - question.measures.begin();
  question.measures.push_back(measure);
  return question.measures.size() - 1;
}

Filter along(Filter filter, JoinId join) {
  std::visit(
      [&](auto& test) {
        if constexpr (requires { test.field; }) {
          if (!test.field.via) test.field.via = join;
        } else if constexpr (requires { test.filters; }) {
          for (Filter& inner : test.filters) inner = along(std::move(inner), join);
        } else if constexpr (requires { test.via; }) {
          if (!test.via) test.via = join;
        }
      },
      filter.test);
  return filter;
}

}  // namespace martlet::english
