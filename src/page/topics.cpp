#include "page/topics.h"

#include <algorithm>

#include "base/text.h"
#include "query/describe/names.h"
#include "query/tables.h"
#include "tools/prose.h"

namespace martlet::page {
namespace {

using bind::Access;
using query::Field;
using query::Measure;

void add_groupings(mart::TableId id, const policy::Policy& policy, std::vector<Grouping>& groupings) {
  const mart::Mart& mart = policy.mart();
  const mart::Table& table = mart.tables[id];
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const mart::ColumnId column{id, i};
    const bool is_label = table.label && table.label->only_column() == column;
    if (table.columns[i].values.size() > 1 && !is_label && policy.column_access(column) == Access::visible)
      groupings.push_back({query::plain_words(table.columns[i].name), {column}});
  }
  for (mart::DimensionId i = 0; i < mart.dimensions.size(); ++i) {
    const mart::Dimension& dimension = mart.dimensions[i];
    if (dimension.table == id && !dimension.age && policy.expression_access(dimension.sql) == Access::visible)
      groupings.push_back({query::plain_words(dimension.name), {Field::Computed{i}}});
  }
}

// Text whose values the mart does not list, and that seems to be neither a key nor one person's.
void add_unlisted(mart::TableId id, const policy::Policy& policy, std::vector<Grouping>& groupings) {
  const mart::Table& table = policy.mart().tables[id];
  for (std::size_t i = 0; i < table.columns.size(); ++i) {
    const mart::ColumnId column{id, i};
    const std::string words = query::plain_words(table.columns[i].name);
    const bool is_own = std::ranges::contains(table.key, i) || (table.label && table.label->only_column() == column) ||
                        tools::is_among(split(words, ' ').back(),
                                        " id uuid key url email phone address note notes comment description body ");
    if (table.columns[i].values.empty() && policy.mart().column(column).type == Type::text && !is_own &&
        policy.column_access(column) == Access::visible)
      groupings.push_back({words, {column}});
  }
}

// Where a column has the plain name, `init` puts the table's before a metric's. People say the column's.
std::string words_for(const mart::Metric& metric, const mart::Table& table) {
  std::string words = query::plain_words(metric.name);
  for (const mart::Column& column : table.columns) {
    std::string own = query::plain_words(column.name);
    if (column.agg == mart::Agg::sum && words.ends_with(' ' + own) &&
        query::plain_words(table.name).starts_with(words.substr(0, words.size() - own.size() - 1)) &&
        !tools::is_among(own, " total amount value count "))
      return own;
  }
  return words;
}

bool has_a_name(mart::TableId id, const policy::Policy& policy) {
  const mart::Table& table = policy.mart().tables[id];
  return table.label && policy.expression_access(*table.label) == Access::visible &&
         (table.key.empty() || table.label->only_column() != mart::ColumnId{id, table.key.front()});
}

}  // namespace

std::vector<Subject> subjects_for(const policy::Policy& policy, std::size_t most) {
  const mart::Mart& mart = policy.mart();
  std::vector<Subject> subjects;
  for (mart::MetricId id = 0; id < mart.metrics.size() && subjects.size() < most; ++id) {
    if (policy.metric_access(id) != Access::visible) continue;
    const auto tables = query::tables_of(id, mart);
    if (!tables.empty())
      subjects.push_back(
          {words_for(mart.metrics[id], mart.tables[tables.front()]), tables.front(), {Measure::Named{id}}});
  }
  for (mart::TableId id = 0; id < mart.tables.size() && subjects.size() < most; ++id) {
    if (policy.table_access(id) == Access::visible)
      subjects.push_back(
          {"number of " + query::plain_words(mart.tables[id].name), id, {Measure::Aggregate{.table = id}}});
  }
  return subjects;
}

std::vector<Grouping> groupings_for(mart::TableId table, const policy::Policy& policy) {
  const mart::Mart& mart = policy.mart();
  std::vector<Grouping> groupings;
  std::vector<mart::TableId> reached{table};
  for (std::size_t next = 0; next < reached.size(); ++next) {
    const mart::TableId id = reached[next];
    if (policy.table_access(id) != Access::visible) continue;
    if (id != table && has_a_name(id, policy))
      groupings.push_back({query::singular_words(mart.tables[id].name), {Field::Entity{id}}});
    add_groupings(id, policy, groupings);
    for (const mart::Join& join : mart.joins) {
      if (join.from == id && !std::ranges::contains(reached, join.to)) reached.push_back(join.to);
    }
  }
  if (policy.table_access(table) == Access::visible) add_unlisted(table, policy, groupings);
  return groupings;
}

std::vector<std::string> values_of(const Grouping& grouping, tools::Session& session, std::size_t most) {
  const auto column = query::column_of(grouping.field, session.mart());
  if (!column || session.mart().column(*column).type != Type::text) return {};
  return session.values(*column, most).value_or(std::vector<std::string>());
}

}  // namespace martlet::page
