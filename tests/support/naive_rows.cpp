#include "support/naive_rows.h"

#include <algorithm>
#include <array>

#include "base/text.h"
#include "support/store.h"

namespace martlet::test {

using namespace query;

namespace {

const Field* tested_field(const Filter& filter) {
  return std::visit(
      [](const auto& test) -> const Field* {
        if constexpr (requires { test.field; }) return &test.field;
        return nullptr;
      },
      filter.test);
}

const std::vector<Filter>* parts_of(const Filter& filter) {
  if (const auto* any = std::get_if<Filter::AnyOf>(&filter.test)) return &any->filters;
  const auto* all = std::get_if<Filter::AllOf>(&filter.test);
  return all ? &all->filters : nullptr;
}

bool matches(const Value& value, const Filter::Text& test) {
  if (is_null(value)) return false;
  const std::string text = lower(to_text(value));
  if (test.match == Filter::Text::Match::contains) return text.contains(lower(test.text));
  return test.match == Filter::Text::Match::starts_with ? text.starts_with(lower(test.text))
                                                        : text.ends_with(lower(test.text));
}

}  // namespace

// SQLite gives 1 and 0 for yes and no.
std::optional<double> number_in(const Value& value) {
  const auto* truth = std::get_if<bool>(&value);
  return truth ? std::optional(*truth ? 1.0 : 0.0) : to_double(value);
}

int compare_values(const Value& one, const Value& other) {
  if (is_null(one) || is_null(other)) return static_cast<int>(is_null(one)) - static_cast<int>(is_null(other));
  const auto left = number_in(one);
  const auto right = number_in(other);
  if (left && right) return static_cast<int>(*left > *right) - static_cast<int>(*left < *right);
  return to_text(one).compare(to_text(other));
}

bool holds(Comparison op, const Value& left, const Value& right) {
  if (is_null(left) || is_null(right)) return false;
  const int order = compare_values(left, right);
  return std::array{order == 0, order != 0, order < 0, order <= 0, order > 0, order >= 0}[static_cast<std::size_t>(op)];
}

Date day_of(const Value& time) {
  const auto* date = std::get_if<Date>(&time);
  return date ? *date : std::get<Timestamp>(time).date();
}

bool is_within(const Value& time, const Period& period) {
  return !is_null(time) && (!period.start || day_of(time) >= *period.start) &&
         (!period.end || day_of(time) < *period.end);
}

mart::TableId NaiveRows::table(const Field& field) const {
  if (const auto* column = std::get_if<mart::ColumnId>(&field.target)) return column->table;
  if (std::holds_alternative<Field::Derived>(field.target)) return table(*first_leaf(field));
  const auto* entity = std::get_if<Field::Entity>(&field.target);
  return entity ? entity->table : table("products");
}

std::vector<StoreRow> NaiveRows::all(mart::TableId table) const {
  std::vector<StoreRow> rows;
  for (const Row& row : store_tables()[table].rows) rows.push_back({table, &row});
  return rows;
}

bool NaiveRows::is_above(mart::TableId upper, mart::TableId lower) const {
  return upper == lower || std::ranges::any_of(mart.joins, [&](const mart::Join& join) {
           return join.from == lower && join.name.empty() && is_above(upper, join.to);
         });
}

// Every table that is joined to has the keys 1, 2, 3 and so on.
StoreRow NaiveRows::parent(StoreRow row, const mart::Join& join) const {
  const auto* key = row.values ? std::get_if<std::int64_t>(&(*row.values)[join.from_columns.front()]) : nullptr;
  return {join.to, key ? &store_tables()[join.to].rows[*key - 1] : nullptr};
}

StoreRow NaiveRows::above(StoreRow row, mart::TableId upper) const {
  if (row.table == upper) return row;
  for (const mart::Join& join : mart.joins) {
    if (join.from == row.table && join.name.empty() && is_above(upper, join.to)) return above(parent(row, join), upper);
  }
  throw std::runtime_error(cat(mart.tables[upper].name, " is not above ", mart.tables[row.table].name));
}

mart::TableId NaiveRows::bridge(mart::TableId from, const Field& field) const {
  const mart::TableId orders = table("orders");
  return is_above(from, orders) && is_above(table(field), orders) ? orders : table("order_lines");
}

StoreRow NaiveRows::holder(StoreRow row, const Field& field) const {
  if (field.via) row = parent(above(row, mart.joins[*field.via].from), mart.joins[*field.via]);
  return above(row, table(field));
}

Value NaiveRows::cell(StoreRow row, std::string_view column) const {
  return row.values ? (*row.values)[*mart.tables[row.table].find_column(column)] : Value();
}

Value NaiveRows::value(StoreRow row, const Field& field) const {
  if (const auto* worked = std::get_if<Field::Derived>(&field.target)) return derive(row, *worked->how);
  row = holder(row, field);
  if (const auto* column = std::get_if<mart::ColumnId>(&field.target))
    return row.values ? (*row.values)[column->column] : Value();
  if (std::holds_alternative<Field::Entity>(field.target))
    return cell(row, mart.tables[row.table].label ? "name" : "id");
  return holds(Comparison::greater_equal, cell(row, "weight"), 500.0) ? "heavy" : "light";
}

Value NaiveRows::identity(StoreRow row, const Field& field) const {
  return std::holds_alternative<Field::Entity>(field.target) ? cell(holder(row, field), "id") : shown(row, field);
}

Value NaiveRows::shown(StoreRow row, const Field& field) const {
  const Value raw = value(row, field);
  const auto* column = std::get_if<mart::ColumnId>(&field.target);
  if (is_null(raw) && column && mart.column(*column).name == "channel") return "unknown";
  return is_null(raw) && table(field) == table("categories") ? "unsorted" : raw;
}

bool NaiveRows::counts(StoreRow row) const {
  return !is_above(table("orders"), row.table) || cell(above(row, table("orders")), "state") == Value("completed");
}

bool NaiveRows::names_state(const std::vector<Filter>& filters) const {
  return std::ranges::any_of(filters, [&](const Filter& filter) {
    if (const auto* parts = parts_of(filter)) return names_state(*parts);
    const auto* column = tested_field(filter) ? std::get_if<mart::ColumnId>(&tested_field(filter)->target) : nullptr;
    return column && mart.column(*column).name == "state";
  });
}

bool NaiveRows::is_about(mart::TableId subject, const Filter& filter) const {
  if (const auto* parts = parts_of(filter)) {
    return std::ranges::all_of(*parts, [&](const Filter& part) { return is_about(subject, part); });
  }
  if (const auto* has = std::get_if<Filter::Has>(&filter.test)) return is_above(has->of, subject);
  if (const auto* every = std::get_if<Filter::HasEvery>(&filter.test)) return is_above(every->has.of, subject);
  if (const auto* in = std::get_if<Filter::InSegment>(&filter.test))
    return is_above(mart.segments[in->segment].table, subject);
  const Field& field = *tested_field(filter);
  return is_above(field.via ? mart.joins[*field.via].from : table(field), subject);
}

bool NaiveRows::tests_only(mart::ColumnId column, const Filter& filter) {
  const auto* parts = parts_of(filter);
  if (!parts) return tested_field(filter) && *tested_field(filter) == Field{column};
  return std::ranges::all_of(*parts, [&](const Filter& part) { return tests_only(column, part); });
}

// Across a bridge, they are the bridge's rows.
std::vector<StoreRow> NaiveRows::rows_below(StoreRow row, const Filter::Has& has) const {
  const StoreRow owner = above(row, has.of);
  const bool any_state = has.of == table("orders") || names_state(has.where);
  std::vector<StoreRow> found =
      all(is_above(has.of, has.table) ? has.table : bridge(has.of, {Field::Entity{has.table}}));
  std::erase_if(found, [&](StoreRow below) {
    return !owner.values || above(below, has.of).values != owner.values || !above(below, has.table).values ||
           !(any_state || counts(below)) ||
           (has.period && !is_within(value(below, {*mart.tables[has.table].time}), *has.period));
  });
  return found;
}

bool NaiveRows::has_below(StoreRow row, const Filter::Has& has) const {
  const std::vector<StoreRow> below = rows_below(row, has);
  const auto passing = [&](StoreRow one) { return passes(one, has.where); };
  return std::ranges::any_of(below, passing) && (!has.only || std::ranges::all_of(below, passing));
}

bool NaiveRows::has_every(StoreRow row, const Filter::HasEvery& test) const {
  const std::vector<StoreRow> below = rows_below(row, test.has);
  bool any = false;
  for (const StoreRow candidate : all(table(test.each))) {
    const Value wanted = identity(candidate, test.each);
    if (is_null(wanted) || !passes(candidate, test.among)) continue;
    any = true;
    const auto is_it = [&](StoreRow one) { return identity(one, test.each) == wanted && passes(one, test.has.where); };
    if (std::ranges::none_of(below, is_it)) return false;
  }
  return any;
}

bool NaiveRows::meets(StoreRow row, const Filter& filter) const {
  if (const Field* field = tested_field(filter); field && !is_about(row.table, filter)) {
    return has_below(row, {row.table, bridge(row.table, *field), {{filter.test}}});
  }
  const auto in_segment = [&](const Filter::InSegment& test) {
    const StoreRow member = above(row, mart.segments[test.segment].table);
    if (member.table == table("customers")) return member.values && is_null(cell(member, "tier"));
    return cell(member, "channel") == Value("app") || cell(member, "channel") == Value("courier");
  };
  return std::visit(
      Overloaded{[&](const Filter::OneOf& test) {
                   const Value own = value(row, test.field);
                   return std::ranges::any_of(test.values,
                                              [&](const Value& one) { return holds(Comparison::equal, own, one); });
                 },
                 [&](const Filter::Compare& test) {
                   const auto* field = std::get_if<Field>(&test.other);
                   const Value own = value(row, test.field);
                   const Value other = field ? value(row, *field) : std::get<Value>(test.other);
                   const bool by_day = std::holds_alternative<Date>(other) && !is_null(own);
                   return holds(test.op, by_day ? Value(day_of(own)) : own, other);
                 },
                 [&](const Filter::Text& test) { return matches(value(row, test.field), test); },
                 [&](const Filter::IsNull& test) { return is_null(value(row, test.field)); },
                 [&](const Filter::During& test) { return is_within(value(row, test.field), test.period); }, in_segment,
                 [&](const Filter::Has& test) { return has_below(row, test); },
                 [&](const Filter::HasEvery& test) { return has_every(row, test); },
                 [&](const Filter::In& test) {
                   const Value own = identity(row, test.field);
                   return std::ranges::any_of(keys_given_by(test.question), [&](const Row& one) {
                     return holds(Comparison::equal, own, one.front());
                   });
                 },
                 [&](const Filter::AnyOf& test) {
                   return std::ranges::any_of(test.filters, [&](const Filter& part) { return passes(row, part); });
                 },
                 [&](const Filter::AllOf& test) { return passes(row, test.filters); }},
      filter.test);
}

bool NaiveRows::passes(StoreRow row, const Filter& filter) const { return meets(row, filter) != filter.negated; }

bool NaiveRows::passes(StoreRow row, const std::vector<Filter>& filters) const {
  return std::ranges::all_of(filters, [&](const Filter& filter) { return passes(row, filter); });
}

}  // namespace martlet::test
