// What a user can say about data files whose contents leave a doubt.
#pragma once

#include <map>

#include <string>
#include <string_view>

#include "base/result.h"

namespace martlet::db {

// Setting to value, both as written in the mart file: date_order to "dmy", say.
using ReadSettings = std::map<std::string, std::string>;

struct FileSettings {
  ReadSettings all;                            // the mart file's `files:`
  std::map<std::string, ReadSettings> tables;  // a table's own `file:`, by its physical name
  // A column's `type:`, by physical table and then column. Both are matched without regard to ASCII case.
  std::map<std::string, std::map<std::string, std::string>> column_types;
};

// Each fails, naming the cause and the nearest right word, for what no file can be read with.
struct FileSettingChecks {
  Status (*setting)(std::string_view name, std::string_view value);
  Status (*column_type)(std::string_view type);
};

}  // namespace martlet::db
