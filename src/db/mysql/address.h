// mysql://user:password@host:port/database?parameters
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::db {

struct MysqlAddress {
  enum class Tls : std::uint8_t { disabled, preferred, required, verified };

  std::string host;
  unsigned port = 3306;
  std::string socket;
  std::string user;
  std::string password;
  std::string database;
  std::vector<std::string> other_schemas;
  Tls tls = Tls::preferred;
  std::string ca_file;
  std::string certificate_file;
  std::string key_file;

  static Result<MysqlAddress> parse(std::string_view location);
};

}  // namespace martlet::db
