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

  [[nodiscard]] const Headers& security_headers() const { return security_; }
  [[nodiscard]] Headers cors_headers(const Request& request) const;  // none unless it is allowed
  static Response preflight();

 private:
  [[nodiscard]] Headers make_security_headers() const;

  std::vector<std::string> allowed_;
  Headers security_ = make_security_headers();
};

// A 403 if a page of another origin made the request, unless that is allowed and sends a token.
Served<void> check_origin(const Request& request, const Origins& origins);

}  // namespace martlet::server
