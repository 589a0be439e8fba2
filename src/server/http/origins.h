// Which other sites' pages may call the API with a token, and frame the page.
#pragma once

#include <string>
#include <vector>

#include "server/http/message.h"

namespace martlet::server {

class Origins {
 public:
  Origins() = default;
  static Result<Origins> of(const std::vector<std::string>& given);  // each is scheme://host[:port]

  [[nodiscard]] bool allows(const Request& request) const;  // by its Origin header
  // For every response, so that none can be framed, sniffed, or made to run anything but the page's own files.
  // `request` is null for one that could not be read.
  [[nodiscard]] Headers headers_for(const Request* request) const;
  static Response preflight();

 private:
  std::vector<std::string> allowed_;
};

// A 403 if a page of another origin made the request, unless that is allowed and sends a token.
Served<void> check_origin(const Request& request, const Origins& origins);

}  // namespace martlet::server
