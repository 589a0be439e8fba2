// Bytes to requests.
#pragma once

#include <cstddef>
#include <memory>
#include <string_view>

#include "server/http/message.h"
#include "server/http/socket.h"

namespace martlet::server {

class RequestReader {
 public:
  static std::unique_ptr<RequestReader> over(Socket& socket, std::size_t max_body_bytes);
  virtual ~RequestReader() = default;

  // After a Problem, where the next request would begin is unknown, so the connection must be closed.
  virtual Served<Request> next() = 0;
};

std::string_view reason_phrase(int status);

}  // namespace martlet::server
