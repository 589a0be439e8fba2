// The record is words of the form table:columns, on lines that start with its version.
#include "profile/output/schema_fingerprint.h"

#include <algorithm>

#include "base/text.h"
#include "platform/files.h"

namespace martlet::profile {
namespace {

constexpr std::string_view heading =
    "# The source's schema, hashed. By it `init --update` tells what is new from what you deleted.";
constexpr std::string_view prefix = "# seen/1";
constexpr std::size_t column_digits = 4;
constexpr std::size_t widest_line = 120;

std::string table_mark(const db::TableInfo& table) { return sha256(cat(table.schema, '.', table.name)).substr(0, 7); }
std::string column_mark(std::string_view column) { return sha256(column).substr(0, column_digits); }

}  // namespace

SchemaFingerprint SchemaFingerprint::in(const db::Schema& schema) {
  SchemaFingerprint seen;
  for (const db::TableInfo& table : schema.tables) {
    std::set<std::string>& marks = seen.columns_[table_mark(table)];
    for (const db::ColumnInfo& column : table.columns) marks.insert(column_mark(column.name));
  }
  return seen;
}

SchemaFingerprint SchemaFingerprint::take_from(std::vector<std::string>& lines) {
  SchemaFingerprint seen;
  for (const std::string& line : lines) {
    if (!line.starts_with(prefix)) continue;
    for (const std::string& word : split(trim(line.substr(prefix.size())), ' ')) {
      const std::size_t colon = std::min(word.find(':'), word.size());
      std::set<std::string>& marks = seen.columns_[word.substr(0, colon)];
      for (std::size_t at = colon + 1; at < word.size(); at += column_digits)
        marks.insert(word.substr(at, column_digits));
    }
  }
  std::erase_if(lines, [](const std::string& line) { return line.starts_with(prefix) || line == heading; });
  return seen;
}

bool SchemaFingerprint::has(const db::TableInfo& table) const { return columns_.contains(table_mark(table)); }

bool SchemaFingerprint::has(const db::TableInfo& table, std::string_view column) const {
  const auto found = columns_.find(table_mark(table));
  return found != columns_.end() && found->second.contains(column_mark(column));
}

std::string SchemaFingerprint::text() const {
  std::string out = cat('\n', heading, '\n');
  std::string line(prefix);
  for (const auto& [table, columns] : columns_) {
    std::string word = cat(' ', table, ':');
    for (const std::string& column : columns) word += column;
    if (line != prefix && line.size() + word.size() > widest_line) out += std::exchange(line, prefix) + '\n';
    line += word;
  }
  return cat(out, line, '\n');
}

}  // namespace martlet::profile
