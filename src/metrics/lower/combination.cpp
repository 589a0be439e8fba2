// Unions, intersections and differences of questions' rows.
#include <algorithm>
#include <utility>

#include "base/text.h"
#include "metrics/lower/ranking.h"
#include "metrics/lower/subquestions.h"
#include "metrics/lower/variants.h"
#include "metrics/text/spelling.h"
#include "query/describe/names.h"

namespace martlet::metrics {
namespace {

using SetOp = BoundQuestion::Combination::Op;

std::string_view keyword_of(SetOp op) {
  switch (op) {
    case SetOp::union_of: return "UNION";
    case SetOp::intersection: return "INTERSECT";
    case SetOp::difference: return "EXCEPT";
  }
  std::unreachable();
}

// Two customers of one name stay two, so an entity that all sides have is matched by its key too.
void reconcile(Job& job, std::vector<Statement>& sides, std::size_t column) {
  Output& first = sides.front().outputs[column];
  Sql& value = sides.front().select.items[column].value;
  const auto same_entity = [&](const Statement& side) {
    const auto& field = side.outputs[column].field;
    return field && first.field && std::holds_alternative<Field::Entity>(field->target) &&
           field->target == first.field->target;
  };
  const bool by_key = std::ranges::all_of(sides, same_entity);
  for (Statement& side : sides) {
    Output& output = side.outputs[column];
    const Sql& other = side.select.items[column].value;
    if (!by_key) output.keys.clear();
    value.nullable |= other.nullable;
    if (!are_comparable(value.type, other.type, job.dialect) ||
        output.quantity.minor_units != first.quantity.minor_units || output.quantity.unit != first.quantity.unit) {
      job.refuse(cat(plain_words(side.columns[column].name), " and ", plain_words(sides.front().columns[column].name),
                     " are of different kinds or units, so they cannot share a column"));
    }
  }
  if (!by_key && first.field && std::holds_alternative<Field::Entity>(first.field->target)) first.field.reset();
}

void merge_variants(const Job& job, std::vector<Statement>& sides, std::size_t column) {
  std::vector<Field> fields;
  for (const Statement& side : sides) {
    if (const auto& field = side.outputs[column].field) fields.push_back(*field);
  }
  for (Statement& side : sides) {
    Sql& value = side.select.items[column].value;
    value = shared_spelling(job, fields, value);
  }
}

// The side's SELECT, with its keys as further items.
Select with_keys(const Statement& side, Namer names) {
  Select select = side.select;
  for (std::size_t i = 0; i < side.outputs.size(); ++i) {
    for (const Sql& key : side.outputs[i].keys)
      select.items.push_back({key, names.fresh(select.items[i].name + "_key")});
  }
  return select;
}

}  // namespace

Statement combination_of(Job& job, const BoundQuestion& query, Purpose purpose) {
  BoundQuestion own = query;
  own.combined.clear();
  std::vector<Statement> sides{subquestion(job, own, Purpose::rows, "side")};
  for (const auto& other : query.combined) sides.push_back(subquestion(job, *other.with, Purpose::rows, "side"));
  const std::size_t width = sides.front().outputs.size();
  if (std::ranges::any_of(sides, [&](const Statement& side) { return side.outputs.size() != width; }))
    job.refuse("questions whose rows are combined must have the same number of columns");
  if (job.obstructed()) return {};
  for (std::size_t column = 0; column < width; ++column) {
    reconcile(job, sides, column);
    merge_variants(job, sides, column);
  }

  Statement statement = sides.front();
  Namer names;
  for (const Select::Item& item : statement.select.items) names.reserve(item.name);
  const Select first = with_keys(statement, names);
  std::string text = text_of(first, job.dialect);
  std::string cte;
  for (std::size_t i = 0; i < query.combined.size(); ++i) {
    const SetOp op = query.combined[i].op;
    text += cat('\n', keyword_of(op), '\n', text_of(with_keys(sides[i + 1], names), job.dialect));
    // Engines differ on which operator binds tighter, so each change of operator starts a new CTE.
    if (i + 1 < query.combined.size() && query.combined[i + 1].op == op) continue;
    cte = job.cte_name("combined");
    job.add_cte(cte, text);
    text = "SELECT * FROM " + cte;
  }

  statement.select = {.items = statement.select.items, .from = {cte}, .sole_table = Select::SoleTable{cte}};
  Sorting sorting;
  auto item = first.items.begin();
  const auto read = [&](Sql& value) {
    value.text = cat(cte, '.', job.identifier((item++)->name));
    sorting.add(value);
  };
  for (Select::Item& shown : statement.select.items) read(shown.value);
  for (Output& output : statement.outputs) std::ranges::for_each(output.keys, read);
  if (purpose == Purpose::answer) sorting.apply_to(statement, job);
  return statement;
}

}  // namespace martlet::metrics
