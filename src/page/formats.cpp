#include "page/formats.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/text.h"
#include "bind/lineage.h"

namespace martlet::page {
namespace {

// NaN and the infinities are doubles here, and strings only in JSON.
std::string_view kind_of(const ResultSet& result, std::size_t column) {
  constexpr std::array<std::string_view, std::variant_size_v<Value>> kinds{
      "unknown", "boolean", "number", "number", "number", "text", "date", "timestamp", "nested"};
  std::string_view kind = "unknown";
  for (const Row& row : result.rows) {
    if (is_null(row[column])) continue;
    const std::string_view own = kinds.at(row[column].index());
    if (kind != "unknown" && kind != own) return "text";  // SQLite's columns can mix
    kind = own;
  }
  return kind;
}

// The column whose unit a value is in.
std::optional<mart::ColumnId> source_of(const bind::BoundQuery& query, const sql::Expr* expr, bind::Slot slot) {
  if (!slot && expr != nullptr) slot = query.slot(*expr);
  if (slot) {
    slot = bind::origin(slot);
    const bind::Block* inner = slot.relation->block;
    if (inner == nullptr) return bind::mart_column(slot);
    if (slot.relation->recursive || slot.column >= inner->outputs.size()) return std::nullopt;
    return source_of(query, inner->outputs[slot.column].expr, {});
  }
  const auto* call = expr != nullptr ? expr->as<sql::Call>() : nullptr;
  const bool keeps_unit = bind::is_call(call, {"sum", "avg", "min", "max", "median", "round", "abs", "coalesce"});
  return keeps_unit && !call->arguments.empty() ? source_of(query, call->arguments[0].value, {}) : std::nullopt;
}

bool labels_rows(const bind::Output& output, const bind::Block& block) {
  const std::vector<std::string> words = name_words(output.name);
  const auto is_same = [&](const bind::Output& group) {
    return (output.slot && group.slot == output.slot) || (output.expr != nullptr && group.expr == output.expr);
  };
  return std::ranges::any_of(block.group_by, is_same) ||
         (!words.empty() && (words.back() == "id" || words.back() == "year"));
}

void add_unit(metrics::ResultColumn& format, const mart::Column& column,
              const std::vector<std::optional<mart::ColumnId>>& sources) {
  format.minor_units = column.minor_units;
  if (column.minor_units > 0) format.format = mart::Format::money;
  if (const auto* fixed_unit = std::get_if<std::string>(&column.unit)) format.unit = *fixed_unit;
  if (const auto* holder = std::get_if<mart::ColumnId>(&column.unit)) {
    if (const auto found = std::ranges::find(sources, *holder); found != sources.end())
      format.unit_column = found - sources.begin();
  }
}

Json name_of(std::optional<query::TimeGrain> grain) {
  constexpr std::array names{"day",  "week",           "month",       "quarter",     "half",
                             "year", "fiscal_quarter", "fiscal_year", "hour_of_day", "day_of_week"};
  return grain ? Json(names.at(std::to_underlying(*grain))) : Json();
}

Json name_of(mart::Format format) {
  constexpr std::array names{"", "number", "money", "percent"};
  return format == mart::Format::unspecified ? Json() : Json(names.at(std::to_underlying(format)));
}

}  // namespace

std::vector<metrics::ResultColumn> formats_of(const ResultSet& result, const bind::BoundQuery& query,
                                              const mart::Mart& mart) {
  const bind::Block& root = query.root();
  if (root.outputs.size() != result.columns.size()) return {};
  std::vector<std::optional<mart::ColumnId>> sources;
  for (const bind::Output& output : root.outputs) sources.push_back(source_of(query, output.expr, output.slot));
  std::vector<metrics::ResultColumn> formats(sources.size());
  for (std::size_t i = 0; i < formats.size(); ++i) {
    if (kind_of(result, i) != "number") continue;
    formats[i].is_measure = !labels_rows(root.outputs[i], root);
    if (sources[i]) add_unit(formats[i], mart.column(*sources[i]), sources);
  }
  return formats;
}

Json formats_json(const ResultSet& result, const std::vector<metrics::ResultColumn>& formats) {
  Json list = Json::array();
  for (std::size_t i = 0; i < result.columns.size(); ++i) {
    const std::string_view kind = kind_of(result, i);
    const auto format = i < formats.size() ? formats[i] : metrics::ResultColumn{.is_measure = kind == "number"};
    list.push(Json::object({{"kind", kind},
                            {"is_measure", format.is_measure},
                            {"format", name_of(format.format)},
                            {"minor_units", format.minor_units},
                            {"unit", format.unit.empty() ? Json() : Json(format.unit)},
                            {"unit_column", format.unit_column},
                            {"grain", name_of(format.grain)}}));
  }
  return list;
}

}  // namespace martlet::page
