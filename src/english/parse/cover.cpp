#include "english/parse/cover.h"

#include <algorithm>
#include <deque>
#include <functional>

namespace martlet::english {
namespace {

constexpr double widest_lag = 11;  // in score, behind the best beginning of the same length

struct Beginning {
  const Beginning* shorter = nullptr;
  const Phrase* phrase = nullptr;      // its last
  const Phrase* content = nullptr;     // its last that is no glue
  const Phrase* with_table = nullptr;  // its last that is about a table
  Piece gap;                           // the glue since `content`
  std::size_t identity = 0;            // of its phrases, but for glue that adds nothing
  double score = 0;
};

std::string_view relation(const Schema& schema, TableId from, TableId to) {
  if (from == to) return "same table";
  if (const auto up = schema.distance(from, to)) return *up == 1 ? "parent" : "ancestor";
  if (const auto down = schema.distance(to, from)) return *down == 1 ? "child" : "descendant";
  return "other table";
}

// `next` is null at the end of the question.
void note_transition(const Chart& chart, const Beginning& from, const Phrase* next, Evidence& evidence) {
  const std::string_view before = from.content != nullptr ? from.content->role() : "start";
  const std::string_view role = next != nullptr ? next->role() : "end";
  evidence.note(before, name_of(from.gap.last_glue), role);
  evidence.note("after", name_of(from.gap.last_glue), role);
  evidence.note("before", name_of(from.gap.first_glue), before);
  evidence.note("pair", before, role);
  if (from.gap.first_glue != from.gap.last_glue) evidence.note("after first", name_of(from.gap.first_glue), role);
  if (next == nullptr) return;
  evidence.cost += 0.4;
  if (!next->table || from.with_table == nullptr) return;
  const std::string_view tables = relation(chart.schema, *from.with_table->table, *next->table);
  evidence.pay(tables == "same table" ? 0 : 0.2, tables, from.with_table->role(), role);
  evidence.note(tables, "glue", name_of(from.gap.last_glue));
  const bool of_a_column = from.content == from.with_table && !from.content->fields.empty() &&
                           from.content->kind != Kind::condition && !from.content->names_table;
  if (of_a_column && next->kind == Kind::thing && from.gap.first_glue == Glue::of)
    evidence.pay(tables == "same table" ? -0.5 : 1, "column of", tables);
  if (next->kind == Kind::thing && from.gap.glues == 0 && from.content->last == next->first && !next->verb &&
      from.content->kind != Kind::condition)
    evidence.pay(1, "noun runs on", from.content->role(), next->plural ? "plural" : "");
}

Beginning extended(const Chart& chart, const Beginning& from, const Phrase& next, Evidence& transition) {
  Beginning longer = from;
  longer.shorter = &from;
  longer.phrase = &next;
  longer.score += next.score;
  if (next.kind != Kind::glue || next.glue == Glue::unknown)
    longer.identity = from.identity * 1'000'003 + std::hash<const Phrase*>()(&next);
  if (next.kind == Kind::glue) {
    longer.gap.follow(next.glue);
    return longer;
  }
  note_transition(chart, from, &next, transition);
  longer.score += chart.weights.rank(transition);
  longer.content = &next;
  if (next.table) longer.with_table = &next;
  longer.gap = {};
  return longer;
}

void keep_best(std::vector<Beginning>& beginnings, std::size_t width) {
  std::ranges::stable_sort(beginnings, std::greater(), &Beginning::score);
  std::vector<Beginning> kept;
  for (const Beginning& one : beginnings) {
    if (kept.size() == width || one.score < beginnings.front().score - widest_lag) break;
    if (!std::ranges::contains(kept, one.identity, &Beginning::identity)) kept.push_back(one);
  }
  beginnings = std::move(kept);
}

Cover cover_of(const Chart& chart, const Beginning& whole) {
  Cover cover{.score = whole.score};
  note_transition(chart, whole, nullptr, cover.evidence);
  for (const Beginning* at = &whole; at->phrase != nullptr; at = at->shorter) {
    cover.phrases.push_back(at->phrase);
    if (at->phrase->kind == Kind::glue) continue;
    cover.pieces.push_back(at->shorter->gap);
    cover.pieces.back().phrase = at->phrase;
    note_transition(chart, *at->shorter, at->phrase, cover.evidence);
  }
  std::ranges::reverse(cover.phrases);
  std::ranges::reverse(cover.pieces);
  return cover;
}

}  // namespace

void Piece::follow(Glue glue) {
  if (glue == Glue::idle) return;
  glues |= 1U << static_cast<unsigned>(glue);
  if (first_glue == Glue::nothing) first_glue = glue;
  last_glue = glue;
}

std::vector<Cover> best_covers(const Chart& chart, std::size_t width) {
  std::vector<std::vector<Beginning>> ending_at(chart.tokens.size() + 1);
  std::vector<double> best(ending_at.size(), -1e9);
  ending_at[0].emplace_back();
  Evidence transition;
  const auto fresh = [&]() -> Evidence& {
    transition.features.clear();
    transition.cost = 0;
    return transition;
  };
  for (std::size_t at = 0; at < chart.tokens.size(); ++at) {
    keep_best(ending_at[at], width);
    for (const Beginning& from : ending_at[at]) {
      for (const Phrase* next : chart.starting_at(at)) {
        if (next->kind < Kind::thing || from.score + next->score < best[next->last] - widest_lag) continue;
        ending_at[next->last].push_back(extended(chart, from, *next, fresh()));
        best[next->last] = std::max(best[next->last], ending_at[next->last].back().score);
      }
    }
  }
  for (Beginning& whole : ending_at.back()) {
    note_transition(chart, whole, nullptr, fresh());
    whole.score += chart.weights.rank(transition);
  }
  keep_best(ending_at.back(), width);
  std::vector<Cover> covers;
  for (const Beginning& whole : ending_at.back()) covers.push_back(cover_of(chart, whole));
  return covers;
}

}  // namespace martlet::english
