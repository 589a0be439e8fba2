#include "profile/output/file_readings.h"

#include "base/text.h"
#include "ingest/options.h"
#include "ingest/snapshot/findings.h"
#include "ingest/snapshot/snapshot.h"
#include "loading/mart.h"
#include "mart/sections.h"

namespace martlet::profile {

db::Source source_for_drafting(const InitOptions& options) {
  db::Source source{options.source, {.all = options.read}};
  source.files.all.try_emplace("reshape", "auto");
  return source;
}

void pin_file_readings(Draft& draft, const db::Source& source) {
  for (const ingest::TableFindings& found : ingest::findings_on_snapshot(source)) {
    const auto index = draft.find_source("", found.name);
    if (!index) continue;
    DraftTable& table = draft.tables[*index];
    table.file = found.settings;
    for (const ingest::ColumnFindings& column : found.columns) {
      if (!column.type.empty()) table.file_types.emplace_back(column.name, column.type);
      if (const auto position = table.find_column(column.name))
        table.columns[*position].notation = {column.percent, column.currency, column.offsets};
    }
  }
}

Entry file_entry(const DraftTable& table) {
  constexpr std::size_t widest_line = 100;
  Entry entry{"file"};
  for (const auto& [setting, value] : table.file)
    entry.children.push_back({setting, parse_integer(value) ? value : yaml_scalar(value)});
  std::vector<std::string> lines;
  for (const auto& [column, type] : table.file_types) {
    const std::string pair = cat(yaml_scalar(column), ": ", type);
    if (lines.empty() || lines.back().size() + pair.size() > widest_line) {
      lines.push_back(pair);
    } else {
      lines.back() += ", " + pair;
    }
  }
  if (!lines.empty()) entry.children.push_back({"types", cat('{', join(lines, ",\n"), '}')});
  return entry;
}

void keep_snapshot_for_mart(const db::Source& source, const std::string& mart_text) {
  db::FileSettings pinned;
  for (const ingest::TableFindings& table : ingest::findings_on_snapshot(source)) {
    if (!table.settings.empty()) pinned.tables[table.name] = table.settings;
    for (const ingest::ColumnFindings& column : table.columns) {
      if (!column.type.empty()) pinned.column_types[table.name][column.name] = column.type;
    }
  }
  const auto written = loading::parse_yaml(mart_text, "").and_then([](const mart::yaml::Node& root) {
    return mart::file_settings_of(root, ingest::setting_checks);
  });
  if (written && written->tables == pinned.tables && written->column_types == pinned.column_types)
    ingest::keep_snapshot_as(source, *written);
}

}  // namespace martlet::profile
