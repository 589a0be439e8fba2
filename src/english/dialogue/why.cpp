// "Why did sales fall in January?" The data cannot say why, but it can say where.
#include <algorithm>
#include <cmath>
#include <utility>

#include "english/constructs/constructs.h"
#include "english/dialogue/understanding.h"
#include "query/calendar.h"

namespace martlet::english {
namespace {

const Wording why_words(
    "why|how come|what (caused|causes|is causing|drove|drives|is driving|explains|led to|went wrong|is behind)|explain|"
    "root cause|(reason|reasons) (for|behind)|because of what");

constexpr std::size_t most_breakdowns = 3;
constexpr std::size_t most_rows = 2000;

// How much more of the change one group accounts for than its size would lead one to expect.
std::optional<double> concentration(const Listener& listener, const BoundQuestion& question) {
  const auto prepared = tools::prepare_question(listener.session, question, tools::Asker::person);
  if (!prepared) return std::nullopt;
  const tools::QueryOutcome outcome =
      listener.session.query(prepared->compiled.sql, {.meaning_checks = false, .max_rows = most_rows});
  if (!outcome.succeeded() || outcome.result.truncated || outcome.result.rows.size() < 2) return std::nullopt;
  double change = 0;
  double moved = 0;
  for (const Row& row : outcome.result.rows) {
    change += to_double(row.back()).value_or(0);
    moved += std::abs(to_double(row.back()).value_or(0));
  }
  double largest = 0;
  for (const Row& row : outcome.result.rows)
    largest = std::max(largest, to_double(row.back()).value_or(0) * (change < 0 ? -1 : 1));
  return moved == 0 ? 0 : largest / moved - 1 / static_cast<double>(outcome.result.rows.size());
}

}  // namespace

bool asks_why(const Tokens& tokens) {
  return std::ranges::any_of(why_words.in(tokens), [&](const Wording::Found& words) {
    return !words.text.starts_with("reason") || words.first <= 3;
  });
}

Understanding offer_breakdowns(const Listener& listener, const Chart& chart) {
  Understanding understanding = refusal("unsupported", "The data can show what happened, but not why.");
  const std::vector<Cover> covers = best_covers(chart, Effort().covers);
  const Phrases& cover = covers.front().phrases;
  if (auto denied = refuse_denied(chart, cover)) return *std::move(denied);
  const auto first = [&](const auto& test) -> const Phrase* {
    const auto found = std::ranges::find_if(cover, test);
    return found == cover.end() ? nullptr : *found;
  };
  const Phrase* figure =
      first([](const Phrase* phrase) { return phrase->kind == Kind::figure && phrase->doubt.empty(); });
  if (figure == nullptr)
    figure = first([](const Phrase* phrase) { return phrase->kind == Kind::thing || phrase->kind == Kind::attribute; });
  if (figure == nullptr)
    return chart.mentions.empty() ? refusal("out_of_scope", "I found nothing in that question that this data is about.")
                                  : understanding;
  Measure later = figure->measure ? *figure->measure
                  : figure->kind == Kind::attribute && chart.schema.agg_of(figure->field()) == mart::Agg::sum
                      ? Measure{Measure::Aggregate{Function::sum, *figure->table, figure->field()}}
                      : *count_of(*figure->table);
  const Phrase* period = first([](const Phrase* phrase) { return phrase->when && phrase->when->whole.grain; });
  const TimeGrain grain = period != nullptr ? *period->when->whole.grain : TimeGrain::month;
  later.period =
      period != nullptr ? period->when->whole.period : query::period_holding(listener.today, grain, chart.mart, -1);
  Measure earlier = later;
  earlier.period = query::period_holding(*later.period->start, grain, chart.mart, -1);
  const Phrase* change = first([](const Phrase* phrase) { return phrase->is(Mark::change); });
  BoundQuestion question{
      .measures = {{Measure::Arithmetic{Measure::Arithmetic::Op::subtract, shared(later), shared(earlier)}}}};
  question.measures[0].name = "change";
  question.order = {{{query::Term::OfMeasure{0}}, change == nullptr || change->topic != "fall"}};
  for (const Phrase* phrase : cover) {
    if (phrase->kind == Kind::condition && phrase->doubt.empty()) question.filters.push_back(*phrase->filter);
  }
  std::vector<std::pair<double, BoundQuestion>> breakdowns;
  for (const Field& field : dimensions_of(chart.schema, chart.lexicon.paths, chart.schema.table_of(later))) {
    if (is_filtered_by(chart.mart, field)) continue;  // its groups would hold rows that the figure leaves out
    question.groups = {{field}};
    if (const auto share = concentration(listener, question)) breakdowns.emplace_back(*share, question);
  }
  std::ranges::stable_sort(breakdowns, std::greater(), &std::pair<double, BoundQuestion>::first);
  for (const auto& [share, breakdown] : breakdowns) {
    if (understanding.options.size() < most_breakdowns) offer(listener, understanding, breakdown);
  }
  if (!understanding.options.empty()) understanding.reply.message += " These show where most of the change was:";
  if (understanding.options.empty()) offer_plain_questions(listener, understanding, {*figure->table});
  return understanding;
}

}  // namespace martlet::english
