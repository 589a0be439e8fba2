#include "facts.h"

#include <utility>

#include "base/text.h"
#include "mart/over_time.h"

namespace martlet::test {
namespace {

using namespace mart;

std::string each(const auto& items, std::string_view separator, const auto& text) {
  std::vector<std::string> texts;
  for (const auto& item : items) texts.push_back(text(item));
  return join(texts, separator);
}

struct Facts {
  const Mart& mart;
  std::map<std::string, std::string> all;

  [[nodiscard]] std::string columns(const Expression& expression) const {
    return each(expression.references, ", ", [&](const Expression::Reference& reference) {
      const std::string path = each(reference.path, " ", [](JoinId id) { return cat(id); });
      return mart.full_name(reference.column) + (path.empty() ? "" : " by " + path);
    });
  }

  [[nodiscard]] std::string things(const Selection& selection) const {
    std::vector<std::string> names;
    for (const TableId id : selection.tables) names.push_back("table " + mart.tables[id].name);
    for (const ColumnId id : selection.columns) names.push_back(mart.full_name(id));
    for (const MetricId id : selection.metrics) names.push_back("metric " + mart.metrics[id].name);
    return join(names, ", ");
  }

  void add_options() {
    const auto* zone = std::get_if<std::string>(&mart.time_zone);
    all["zone"] = zone != nullptr ? *zone : mart.full_name(std::get<ColumnId>(mart.time_zone));
    all["calendar"] = cat(mart.today.value_or(Date()).text(), ' ', mart.week_start, ' ', mart.fiscal_year_start);
    const Limits& limits = mart.limits;
    all["limits"] = cat(limits.rows, ' ', limits.seconds, ' ', limits.memory_mb, ' ', limits.result_mb);
    all["functions"] = join(mart.functions, ", ");
    for (const auto& [code, severity] : mart.findings) {
      all["finding " + code] = split("off warn refuse", ' ')[std::to_underlying(severity)];
    }
  }

  void add(const Column& column, const std::string& name) {
    all["type " + name] = name_of(column.type);
    all["values " + name] = each(column.values, ", ", [](const ListedValue& value) {
      return value.synonyms.empty() ? value.text : cat(value.text, " (", join(value.synonyms, ", "), ')');
    });
    std::visit(Overloaded{[](std::monostate) {},
                          [&](const std::string& unit) { all["unit " + name] = cat(unit, ' ', column.minor_units); },
                          [&](ColumnId id) {
                            all["unit " + name] = cat("column ", mart.full_name(id), ' ', column.minor_units);
                          }},
               column.unit);
  }

  void add(const Table& table) {
    const auto key = [&](const std::vector<std::size_t>& parts) {
      return each(parts, ", ", [&](std::size_t i) { return table.columns[i].name; });
    };
    all["key " + table.name] = key(table.key);
    all["unique " + table.name] = each(table.unique_keys, " | ", key);
    all["synonyms " + table.name] = join(table.synonyms, ", ");
    all["display " + table.name] = each(table.display, " | ", [&](const Expression& one) { return columns(one); });
    if (table.label) all["label " + table.name] = columns(*table.label);
    if (table.time) all["time " + table.name] = mart.full_name(*table.time);
    switch (table.tenancy.kind) {
      case Tenancy::Kind::none: break;
      case Tenancy::Kind::column: all["tenant " + table.name] = key({table.tenancy.column}); break;
      case Tenancy::Kind::via: all["tenant " + table.name] = cat("join ", table.tenancy.join); break;
      case Tenancy::Kind::shared: all["tenant " + table.name] = "shared"; break;
    }
    if (table.filter) all["filter " + table.name] = cat(table.filter->text(), table.cascade_filter ? " cascades" : "");
    if (table.grain) all["grain " + table.name] = grain_name(*table.grain);
    if (table.validity) {
      all["validity " + table.name] =
          cat(key({table.validity->range.start, table.validity->range.end}),
              table.validity->range.end_included ? " included" : "", " | ", key(table.validity->key));
    }
    for (const Column& column : table.columns) {
      const std::string name = cat(table.name, '.', column.name);
      add(column, name);
      all["agg " + name] =
          cat(split("- sum average level running_total none", ' ')[std::to_underlying(column.agg)], ' ',
              split("- start end", ' ')[std::to_underlying(column.stock)], ' ', key(column.window_groupings));
      all["date form " + name] = split("date year year_month", ' ')[std::to_underlying(column.date_form)];
      if (column.date_of)
        all["date of " + name] = cat(key({column.date_of->column}), ' ', join(column.date_of->values, ", "));
    }
  }

  void add(const Metric& metric) {
    all["over time " + metric.name] = describe_over_time(metric, mart);
    std::string& fact = all["metric " + metric.name];
    if (const auto* formula = std::get_if<Formula>(&metric.definition)) {
      fact = each(formula->operands, ", ", [&](const auto& operand) { return mart.metrics[operand.second].name; });
      return;
    }
    const auto& aggregation = std::get<Aggregation>(metric.definition);
    fact = columns(aggregation.sql) + (aggregation.where ? " | " + columns(*aggregation.where) : "");
    if (aggregation.time) all["time of " + metric.name] = mart.full_name(*aggregation.time);
  }

  void add(const Role& role) {
    if (role.allow) all["allow " + role.name] = things(*role.allow);
    all["deny " + role.name] = things(role.deny);
    all["mask " + role.name] = things(role.mask);
    all["approve " + role.name] = things(role.approve);
    for (const RowRule& row : role.rows) {
      all[cat("rows ", role.name, ' ', mart.tables[row.table].name)] = std::visit(
          Overloaded{[&](const Expression& filter) { return columns(filter); },
                     [](RowRule::Via via) { return cat("join ", via.join); }, [](RowRule::All) { return cat("all"); }},
          row.rule);
    }
  }
};

}  // namespace

std::map<std::string, std::string> facts_of(const Mart& mart) {
  Facts facts{mart};
  facts.add_options();
  for (const Table& table : mart.tables) facts.add(table);
  for (const Metric& metric : mart.metrics) facts.add(metric);
  for (const Role& role : mart.roles) facts.add(role);
  for (const Dimension& dimension : mart.dimensions)
    facts.all["dimension " + dimension.name] = facts.columns(dimension.sql);
  for (JoinId id = 0; id < mart.joins.size(); ++id) {
    const Join& join = mart.joins[id];
    facts.all[cat("join ", id)] =
        cat(mart.full_name({join.from, join.from_columns[0]}), " > ", mart.full_name({join.to, join.to_columns[0]}),
            join.to_version ? " version" : "", join.as_of ? " at " + mart.full_name(*join.as_of) : "",
            join.range ? " until " + mart.full_name({join.to, join.range->end}) : "");
  }
  return facts.all;
}

}  // namespace martlet::test
