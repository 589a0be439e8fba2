// Reads:    "visits including cancelled ones", "regardless of status", "including accounts with no orders",
//           "only days with activity".
// Must not: "visits including an MRI", which is a condition.
#include <algorithm>
#include <utility>

#include "english/constructs/constructs.h"

namespace martlet::english {
namespace {

const Wording including("including|include|includes|retaining|keeping|counting|even");
const Wording regardless("regardless of|irrespective of|whatever|no matter|(of|in|with) any");
const Wording pronouns("those|ones|any|all");
const Wording emptiness(
    "with (no|none|zero|nothing|other)|without|zero|zeros|zeroes|as candidates|if (zero|none|empty)|that have "
    "(no|none)");
const Wording leaving_out("skip|skipping|omit|omitting|hide|excluding|leave out|leaving out");
const Wording keeping_only("only|for|only for");
const Wording counting_each("count each");
const Wording activity("activity");

std::size_t clause_end_at(const Chart& chart, std::size_t at) {
  while (at < chart.tokens.size() && chart.tokens[at].kind != Token::Kind::sign) ++at;
  return at;
}

// The values that a table's filter lets through, if it does nothing but test this column.
std::optional<Filter> usual_values(const mart::Mart& mart, const Field& field) {
  const auto column = column_of(field);
  const auto& filter = column ? mart.tables[column->table].filter : std::nullopt;
  if (!filter || filter->references.size() != 1 || filter->references[0].column != column) return std::nullopt;
  const auto* binary = filter->root().as<sql::Binary>();
  const auto* in = filter->root().as<sql::In>();
  if (binary != nullptr ? binary->op != sql::BinaryOp::equal && binary->op != sql::BinaryOp::not_equal : in == nullptr)
    return std::nullopt;
  Filter::OneOf values{field};
  for (const sql::Expr* item : binary != nullptr ? sql::List<const sql::Expr*>(&binary->right, 1) : in->list) {
    const auto* literal = item->as<sql::Literal>();
    if (literal == nullptr || literal->kind != sql::Literal::Kind::string) return std::nullopt;
    values.values.emplace_back(std::string(literal->text));
  }
  return Filter{std::move(values), binary != nullptr ? binary->op == sql::BinaryOp::not_equal : in->negated};
}

void add_widened(Chart& chart, const Phrase& part, std::size_t first, Filter filter) {
  Phrase phrase = Chart::like(part);
  phrase.kind = Kind::condition;
  phrase.how = "widened";
  phrase.first = first;
  phrase.filter = shared(std::move(filter));
  phrase.evidence.pay(-2, "table filter widened");
  chart.add(std::move(phrase));
}

// It says what holds anyway: groups without rows are left out.
void add_default_said(Chart& chart, std::size_t first, std::size_t last) {
  chart.add({.first = first, .last = last, .glue = Glue::idle, .evidence = Evidence().pay(0.5, "a default said")});
}

}  // namespace

bool is_filtered_by(const mart::Mart& mart, const Field& field) {
  const auto column = column_of(field);
  return column && mart.tables[column->table].filter &&
         std::ranges::contains(mart.tables[column->table].filter->references, *column,
                               &mart::Expression::Reference::column);
}

void add_inclusions(Chart& chart) {
  for (const Wording::Found& words : including.in(chart.tokens)) {
    const std::size_t end = clause_end_at(chart, words.last);
    if (chart.says(emptiness, words.last, std::min(end, words.last + 5)))
      chart.add(marker({words.first, end, 0, words.text}, Mark::with_empty, "with empty"));
    for (const Phrase* all : chart.word(words.last) == "all" ? chart.after(words.last + 1, {Kind::thing}) : Phrases()) {
      if (all->last == end) chart.add(marker({words.first, end, 0, words.text}, Mark::with_empty, "with empty"));
    }
    for (const Phrase* value : chart.after(words.last, {Kind::condition}, &pronouns)) {
      if (value->how != "value" && value->how != "match") continue;
      if (const auto usual = usual_values(chart.mart, value->field())) {
        add_widened(chart, *value, words.first, {Filter::AnyOf{{*usual, *value->filter}}});
      } else if (value->last + 1 >= end && !is_filtered_by(chart.mart, value->field())) {
        Phrase phrase = marker({words.first, end, 0, words.text}, Mark::included, "included");
        phrase.fields = value->fields;
        chart.add(std::move(phrase));
      }
    }
  }
  for (const Wording::Found& words : regardless.in(chart.tokens)) {
    for (const Phrase* column : chart.after(words.last, {Kind::attribute})) {
      const Filter unknown{Filter::IsNull{column->field()}};
      if (is_filtered_by(chart.mart, column->field()))
        add_widened(chart, *column, words.first, {Filter::AnyOf{{unknown, negation_of(unknown)}}});
      if (!is_filtered_by(chart.mart, column->field()) && !words.text.ends_with("any"))
        add_default_said(chart, words.first, column->last);
    }
  }
  for (const Wording::Found& words : counting_each.in(chart.tokens)) {
    if (chart.word(words.last + 1) == "once") add_default_said(chart, words.first, words.last + 2);
  }
  for (const Wording::Found& words : keeping_only.in(chart.tokens)) {
    const std::size_t end = clause_end_at(chart, words.last);
    if (end <= words.last + 4 && chart.word(words.last + 1) == "with" && activity.ends_at(chart.tokens, end))
      add_default_said(chart, words.first, end);
  }
  for (const Wording::Found& words : leaving_out.in(chart.tokens)) {
    const std::size_t end = clause_end_at(chart, words.last);
    const auto steps = chart.after(words.last, {Kind::grouping});
    if (!steps.empty() && end <= words.last + 4 && chart.says(emptiness, words.last + 1, end))
      add_default_said(chart, words.first, end);
  }
}

bool take_inclusions(Draft& draft) {
  while (draft.take(Mark::with_empty) != nullptr) draft.question.include_empty = true;
  // A value that is one of the groups is there already.
  while (const Piece* word = draft.take(Mark::included)) {
    const auto is_its_column = [&](const Piece& piece) {
      return (piece.is(Kind::grouping) || piece.is(Kind::attribute) || piece.is(Kind::thing)) &&
             (piece->fields == (*word)->fields ||
              (piece->names_table && piece->table == draft.table_of((*word)->field())));
    };
    if (std::ranges::none_of(draft.pieces, is_its_column)) return false;
  }
  return true;
}

}  // namespace martlet::english
