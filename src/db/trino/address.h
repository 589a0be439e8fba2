// trino://user:password@host:port/catalog/schema?parameters
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/result.h"

namespace martlet::db {

struct TrinoAddress {
  std::string origin;  // https://host:port
  std::string catalog;
  std::string schema;  // may be empty
  std::vector<std::string> other_schemas;
  std::string user;  // may be empty, with a token
  std::string password;
  std::string token;
  std::string ca_file;
  std::string routing_group;  // for Trino Gateway
  bool via_gateway = false;   // every page is fetched from `origin`, whatever address the cluster gives for it

  static Result<TrinoAddress> parse(std::string_view location);
};

}  // namespace martlet::db
