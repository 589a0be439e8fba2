#include "ingest/snapshot/findings.h"

#include "base/json.h"

namespace martlet::ingest {

std::string findings_text(const std::vector<TableFindings>& tables) {
  Json all = Json::array();
  for (const TableFindings& table : tables) {
    Json settings = Json::object();
    for (const auto& [name, value] : table.settings) settings.set(name, value);
    Json columns = Json::array();
    for (const ColumnFindings& column : table.columns) {
      Json offsets = Json::array();
      for (const Timestamp& time : column.offsets) offsets.push(time.text());
      columns.push(Json::object({{"name", column.name},
                                 {"type", column.type},
                                 {"percent", column.percent},
                                 {"currency", column.currency},
                                 {"offsets", offsets}}));
    }
    all.push(Json::object({{"name", table.name}, {"settings", settings}, {"columns", columns}}));
  }
  return all.dump();
}

std::vector<TableFindings> parse_findings(std::string_view text) {
  std::vector<TableFindings> tables;
  const Json all = Json::parse(text).value_or(Json());
  for (const Json& written : all.items()) {
    TableFindings& table = tables.emplace_back(written["name"].text());
    for (const auto& [name, value] : written["settings"].members()) table.settings[name] = value.text();
    for (const Json& column : written["columns"].items()) {
      table.columns.push_back(
          {column["name"].text(), column["type"].text(), column["percent"].is_true(), column["currency"].text()});
      for (const Json& time : column["offsets"].items()) {
        if (const auto parsed = Timestamp::parse(time.text())) table.columns.back().offsets.push_back(*parsed);
      }
    }
  }
  return tables;
}

}  // namespace martlet::ingest
