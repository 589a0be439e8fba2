// Holds what a request says against what its route takes. Nothing is ignored: a client that names a tenant must not be
// left to think that it was heard.
#pragma once

#include <string>
#include <vector>

#include "server/http/message.h"

namespace martlet::server {

struct Field {
  std::string name;
  Json::Kind kind = Json::Kind::string;
  bool required = false;   // any other may be absent or null
  bool or_string = false;  // a string will do too
};

Status check_parameters(const Request& request, const std::vector<std::string>& known);
// The body as an object. An empty one will do where no field is required.
Result<Json> read_body(const Request& request, const std::vector<Field>& fields);

}  // namespace martlet::server
