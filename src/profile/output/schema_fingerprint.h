// The tables and columns that a source had when its mart file was last written, kept as short hashes in the file's last
// comment. By it an update tells a table that is new from one that a person deleted.
#pragma once

#include <map>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "db/schema.h"

namespace martlet::profile {

class SchemaFingerprint {
 public:
  static SchemaFingerprint in(const db::Schema& schema);
  // Reads the record, and removes it from the file's lines.
  static SchemaFingerprint take_from(std::vector<std::string>& lines);

  [[nodiscard]] bool empty() const { return columns_.empty(); }
  [[nodiscard]] bool has(const db::TableInfo& table) const;
  [[nodiscard]] bool has(const db::TableInfo& table, std::string_view column) const;
  [[nodiscard]] std::string text() const;
  bool operator==(const SchemaFingerprint&) const = default;

 private:
  std::map<std::string, std::set<std::string>> columns_;  // by table
};

}  // namespace martlet::profile
