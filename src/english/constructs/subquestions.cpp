// Reads:    "products priced above average", "older than every student in Leeds", "in the same department as Clara".
// Must not: "products priced above 5", "the average price above 5".
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

using enum Comparison;

const Wording copulas("is|are|was|were|be|that|which|of|has|have");
const Meanings<Function> standards{{"average|mean|(overall|the) average", Function::average},
                                   {"median", Function::median}};
const Meanings<bool> degree_words{{"more|higher|greater|bigger|larger|longer|better", true},
                                  {"less|fewer|lower|smaller|shorter", false}};
const Wording that_of("(that|those|the one|the ones) (of|for)");
const Wording some_words("any|some|at least one|one of");
const Wording same_words("same");

Field scalar(BoundQuestion question) {
  return derived({Derivation::Scalar{std::make_shared<const BoundQuestion>(std::move(question))}});
}

Comparison turned(Comparison op) {
  switch (op) {
    case less: return greater;
    case less_equal: return greater_equal;
    case greater: return less;
    case greater_equal: return less_equal;
    case equal:
    case not_equal: break;
  }
  return op;
}

void add_than(Chart& chart, Phrase subject, std::size_t first, std::size_t last, Comparison op) {
  if (subject.kind == Kind::attribute &&
      (subject.fields.size() > 1 || (!is_numeric(chart, subject.field()) && !is_date(chart, subject.field()))))
    return;
  if (!chart.after(last, {Kind::number, Kind::period}).empty() || op == equal || op == not_equal) return;
  if (subject.kind == Kind::attribute) subject.measure = nullptr;
  subject.kind = Kind::marker;
  subject.mark = Mark::than;
  subject.how = "than";
  subject.op = op;
  subject.first = std::min(subject.first, first);
  subject.last = std::max(subject.last, last);
  for (const Wording::Found& words : that_of.at(chart.tokens, last)) subject.last = words.last;
  subject.evidence.pay(0.5, "than", subject.measure ? "figure" : "column");
  chart.add(std::move(subject));
}

// "A below average enrollment", "above-average revenue".
void add_before_the_column(Chart& chart, const Comparator& words) {
  for (const Wording::Found& standard : standards.at(chart.tokens, words.last)) {
    for (const Phrase* column : chart.after(standard.last, {Kind::attribute})) {
      if (!is_numeric(chart, column->field()) || column->first != standard.last) continue;
      Phrase phrase = Chart::like(*column);
      phrase.kind = Kind::condition;
      phrase.how = "comparison";
      phrase.first = words.first;
      const Field usual =
          scalar({.measures = {{Measure::Aggregate{standards[standard], *column->table, column->field()}}}});
      phrase.filter = shared(Filter{Filter::Compare{column->field(), words.op, usual}});
      phrase.evidence.pay(0.5, "than", "average before the column");
      chart.add(std::move(phrase));
    }
  }
}

// Where the question within the question may end: with its clause, or at an "and" or an "or".
std::size_t inner_end(Draft& draft, std::size_t at) {
  std::vector<std::size_t> ends{draft.clause_end(at)};
  for (std::size_t next = at + 2; next < ends[0] && ends.size() < 3; ++next) {
    const Piece& piece = draft.pieces[next];
    if (piece.after(Glue::and_) || piece.after(Glue::or_) || piece.after(Glue::comma) || piece.is(Kind::period))
      ends.push_back(next);
  }
  const std::size_t pick = draft.choose(ends.size());
  if (ends.size() > 1)
    draft.evidence.note("inner question", pick == 0 ? "to the end" : "cut", name_of(draft.pieces[ends[1]].first_glue));
  return ends[pick];
}

std::vector<Piece> taken(Draft& draft, std::size_t from, std::size_t to) {
  std::vector<Piece> pieces(draft.pieces.begin() + static_cast<std::ptrdiff_t>(from),
                            draft.pieces.begin() + static_cast<std::ptrdiff_t>(to));
  for (std::size_t at = from; at < to; ++at) draft.pieces[at].used = true;
  return pieces;
}

Piece made(Draft& draft, Phrase phrase) { return {.phrase = &draft.attempt.made.emplace_back(std::move(phrase))}; }

bool take_than(Draft& draft, Piece& than) {
  const std::size_t at = draft.index_of(than);
  if (at + 1 == draft.pieces.size()) return false;
  std::vector<Piece> inner = taken(draft, at + 1, inner_end(draft, at));
  if (inner.empty()) return false;
  const Piece first = inner.front();
  Phrase figure{.kind = Kind::figure, .how = "aggregate", .table = than->table};
  const auto of_the_column = [&](Function function) {
    return shared(Measure{Measure::Aggregate{function, *than->table, than->field()}});
  };
  if (first.is(Mark::function) && static_cast<Function>(*first->count) == Function::average) {
    const auto subject = subject_before(draft, than);
    if (than->measure && (!subject || subject == than->table)) return false;
    if (than->measure) {
      figure.measure =
          shared(Measure{Measure::PerGroup{Function::average, than->measure, {{Field{Field::Entity{*subject}}}}}});
    } else {
      figure.measure = of_the_column(Function::average);
    }
    inner.front() = made(draft, std::move(figure));
    std::erase_if(inner, [&](const Piece& piece) {
      return than->measure ? piece.is(Kind::thing) && piece->table == subject
                           : piece.is(Kind::attribute) && piece->fields == than->fields;
    });
  } else if (!first.is(Kind::figure) || first->how.starts_with("bare")) {
    const bool some = draft.chart.says(some_words, than->last, first->first + 1);
    const bool upward = than->op == greater || than->op == greater_equal;
    figure.measure =
        than->measure ? than->measure : of_the_column(upward != some ? Function::maximum : Function::minimum);
    std::erase_if(inner,
                  [&](const Piece& piece) { return piece.is(Kind::attribute) && piece->fields == than->fields; });
    if (std::ranges::none_of(inner, [](const Piece& piece) { return piece.is(Kind::condition); })) return false;
    inner.insert(inner.begin(), made(draft, std::move(figure)));
    draft.evidence.pay(0.5, "than", "some rows", some ? "any" : "all");
  } else {
    draft.evidence.pay(first->fields == than->fields ? -0.5 : 1.5, "than", "a figure",
                       first->fields == than->fields ? "same column" : "");
  }
  inner.front().glues = 0;
  auto question = assemble_nested(draft, std::move(inner));
  if (!question || question->listing || !question->groups.empty() || question->measures.size() != 1) return false;
  Phrase phrase = Chart::like(*than.phrase);
  phrase.kind = Kind::condition;
  phrase.how = "comparison";
  Field compared = than->measure ? Field{} : than->field();
  if (than->measure) {
    phrase.table = subject_before(draft, than);
    if (!phrase.table || phrase.table == draft.schema.table_of(*than->measure)) return false;
    compared = derived({Derivation::FigureOf{*phrase.table, than->measure}});
  }
  phrase.fields = {compared};
  phrase.filter = shared(Filter{Filter::Compare{compared, than->op, scalar(*std::move(question))}});
  draft.replace(than, std::move(phrase));
  return true;
}

bool take_same(Draft& draft, Piece& same) {
  const std::size_t at = draft.index_of(same);
  if (at + 1 == draft.pieces.size()) return false;
  std::vector<Piece> inner = taken(draft, at + 1, inner_end(draft, at));
  inner.insert(inner.begin(), made(draft, {.kind = Kind::attribute, .table = same->table, .fields = same->fields}));
  auto question = assemble_nested(draft, std::move(inner));
  if (!question || !question->listing || question->columns.size() != 1 ||
      (question->filters.empty() && !question->limit))
    return false;
  Phrase phrase = Chart::like(*same.phrase);
  phrase.kind = Kind::condition;
  phrase.how = "comparison";
  phrase.filter =
      shared(Filter{Filter::In{same->field(), std::make_shared<const BoundQuestion>(*std::move(question))}});
  draft.replace(same, std::move(phrase));
  return true;
}

}  // namespace

void add_subquestions(Chart& chart) {
  for (const Comparator& words : comparators_in(chart)) {
    for (const Phrase* subject : chart.before(words.first, {Kind::attribute, Kind::figure}, &copulas)) {
      if (subject->how != "bare count" && subject->doubt.empty())
        add_than(chart, Chart::like(*subject), words.first, words.last, words.op);
    }
    for (Implied& implied : implied_by(chart, words.topic, words.first, words.last))
      add_than(chart, std::move(implied.phrase), words.first, words.last,
               implied.reversed ? turned(words.op) : words.op);
    if (chart.word(words.first) == "above" || chart.word(words.first) == "below") add_before_the_column(chart, words);
  }
  for (const Wording::Found& words : degree_words.in(chart.tokens)) {
    for (const Phrase* subject : chart.after(words.last, {Kind::attribute, Kind::figure})) {
      if (chart.word(subject->last) == "than")
        add_than(chart, Chart::like(*subject), words.first, subject->last + 1, degree_words[words] ? greater : less);
    }
  }
  for (const Wording::Found& words : same_words.in(chart.tokens)) {
    for (const Phrase* shared_part : chart.after(words.last, {Kind::attribute, Kind::thing})) {
      if (chart.word(shared_part->last) != "as" || shared_part->fields.size() > 1) continue;
      Phrase phrase = marker(words, Mark::same, "same");
      phrase.last = shared_part->last + 1;
      phrase.parts = {shared_part};
      phrase.table = shared_part->table;
      phrase.fields = shared_part->fields;
      if (shared_part->kind == Kind::thing) phrase.fields.push_back({Field::Entity{*phrase.table}, shared_part->via});
      chart.add(std::move(phrase));
    }
  }
}

bool take_subquestions(Draft& draft) {
  while (Piece* than = draft.take(Mark::than)) {
    if (!take_than(draft, *than)) return false;
  }
  while (Piece* same = draft.take(Mark::same)) {
    if (!take_same(draft, *same)) return false;
  }
  return true;
}

}  // namespace martlet::english
