// Finds the tables and columns under fields, filters and measures.
#include "query/tables.h"

#include <algorithm>

namespace martlet::query {
namespace {

template <class T>
void add_new(std::vector<T>& items, const std::vector<T>& more) {
  for (const T& item : more) {
    if (!std::ranges::contains(items, item)) items.push_back(item);
  }
}

std::vector<Field> fields_of_all(const std::vector<Filter>& filters, const mart::Mart& mart) {
  std::vector<Field> fields;
  for (const Filter& filter : filters) add_new(fields, fields_of(filter, mart));
  return fields;
}

}  // namespace

std::vector<Field> operands_of(const Field& field) {
  using Fields = std::vector<Field>;
  const auto* worked_out = std::get_if<Field::Derived>(&field.target);
  if (!worked_out) return {};
  Fields operands = std::visit(
      Overloaded{[](const Derivation::Literal&) { return Fields{}; }, [](Derivation::Today) { return Fields{}; },
                 [](const Derivation::Scalar&) { return Fields{}; },
                 [](const Derivation::Elapsed& span) { return Fields{span.from, span.to}; },
                 [](const Derivation::Arithmetic& sum) { return Fields{sum.left, sum.right}; },
                 [](const Derivation::FigureOf& of) { return Fields{{Field::Entity{of.entity}}}; },
                 [](const auto& other) { return Fields{other.of}; }},
      worked_out->how->kind);
  for (Field& operand : operands) {
    if (!operand.via) operand.via = field.via;
  }
  return operands;
}

std::vector<Field> leaves_of(const Field& field) {
  if (!std::holds_alternative<Field::Derived>(field.target)) return {field};
  std::vector<Field> leaves;
  for (const Field& operand : operands_of(field)) add_new(leaves, leaves_of(operand));
  return leaves;
}

mart::TableId table_of(const Field& field, const mart::Mart& mart) {
  const auto lowest = [&](const Field::Derived&) {
    std::optional<mart::TableId> found;
    for (const Field& leaf : leaves_of(field)) {
      const mart::TableId table = table_of(leaf, mart);
      if (!found || (!leads_to(*found, table, mart) && leads_to(table, *found, mart))) found = table;
    }
    return found.value_or(0);
  };
  return std::visit(Overloaded{[](mart::ColumnId column) { return column.table; },
                               [&](Field::Computed computed) { return mart.dimensions[computed.dimension].table; },
                               [](Field::Entity entity) { return entity.table; }, lowest},
                    field.target);
}

std::optional<mart::ColumnId> column_of(const Field& field, const mart::Mart& mart) {
  using Found = std::optional<mart::ColumnId>;
  const auto of_entity = [&](Field::Entity entity) -> Found {
    const mart::Table& table = mart.tables[entity.table];
    if (table.label) return table.label->only_column();
    return key_of(table).size() == 1 ? Found({entity.table, key_of(table).front()}) : std::nullopt;
  };
  return std::visit(
      Overloaded{[](mart::ColumnId column) -> Found { return column; },
                 [&](Field::Computed computed) { return mart.dimensions[computed.dimension].sql.only_column(); },
                 of_entity, [](const Field::Derived&) { return Found(); }},
      field.target);
}

const std::vector<std::size_t>& key_of(const mart::Table& table) {
  if (table.validity && !table.validity->key.empty()) return table.validity->key;
  return table.key.empty() && !table.unique_keys.empty() ? table.unique_keys.front() : table.key;
}

std::vector<Field> fields_of(const Filter& filter, const mart::Mart& mart) {
  using Fields = std::vector<Field>;
  return std::visit(Overloaded{[](const Filter::Compare& test) {
                                 const auto* other = std::get_if<Field>(&test.other);
                                 return other ? Fields{test.field, *other} : Fields{test.field};
                               },
                               [&](const Filter::InSegment& test) {
                                 return Fields{{Field::Entity{mart.segments[test.segment].table}}};
                               },
                               [](const Filter::Has& test) { return Fields{{Field::Entity{test.of}}}; },
                               [](const Filter::HasEvery& test) { return Fields{{Field::Entity{test.has.of}}}; },
                               [&](const Filter::AnyOf& test) { return fields_of_all(test.filters, mart); },
                               [&](const Filter::AllOf& test) { return fields_of_all(test.filters, mart); },
                               [](const auto& test) { return Fields{test.field}; }},
                    filter.test);
}

std::vector<mart::TableId> tables_of(mart::MetricId metric, const mart::Mart& mart) {
  const auto& definition = mart.metrics[metric].definition;
  if (const auto* aggregation = std::get_if<mart::Aggregation>(&definition)) return {aggregation->table};
  std::vector<mart::TableId> tables;
  for (const auto& [node, operand] : std::get<mart::Formula>(definition).operands) {
    add_new(tables, tables_of(operand, mart));
  }
  return tables;
}

std::vector<mart::TableId> tables_of(const Measure& measure, const mart::Mart& mart) {
  std::vector<mart::TableId> tables;
  const auto add = [&](const MeasurePointer& inner) {
    if (inner) add_new(tables, tables_of(*inner, mart));
  };
  std::visit(Overloaded{[&](const Measure::Named& named) { tables = tables_of(named.metric, mart); },
                        [&](const Measure::Aggregate& aggregate) { tables = {aggregate.table}; },
                        [&](const Measure::Rate& rate) { tables = {rate.table}; },
                        [&](const Measure::Correlation& correlation) { tables = {correlation.table}; },
                        [](const Measure::Constant&) {},
                        [&](const Measure::Arithmetic& arithmetic) {
                          add(arithmetic.left);
                          add(arithmetic.right);
                        },
                        [&](const Measure::PerGroup& steps) {
                          add(steps.of);
                          for (const Threshold& threshold : steps.having) {
                            add(threshold.measure);
                            if (const auto* other = std::get_if<MeasurePointer>(&threshold.other)) add(*other);
                          }
                        },
                        [&](const auto& derived) { add(derived.of); }},
             measure.kind);
  return tables;
}

bool leads_to(mart::TableId from, mart::TableId to, const mart::Mart& mart) {
  return from == to || !mart.paths(from, to).empty();
}

}  // namespace martlet::query
