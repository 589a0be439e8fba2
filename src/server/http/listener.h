// Serves HTTP/1.1 with Boost.Beast. One thread reads and writes for every connection, and handlers run on others.
//
// 1. A client that is idle or slow holds no thread. At the limit of connections, the one that has kept the
//    server waiting longest is closed to make room, so that no number of them shuts anyone out.
// 2. A client that leaves while its request is worked on has its Client::gone() set within a tick.
// 3. To drain is to stop listening, close idle connections, and let requests that have begun be answered. Those that
//    outlast Limits::drain_seconds are cancelled.
#pragma once

#include <atomic>
#include <cstddef>
#include <functional>

#include "server/http/message.h"
#include "server/http/origins.h"
#include "server/http/socket.h"
#include "server/limits.h"

namespace martlet::server {

struct Listening {
  Limits limits;
  Origins origins;
  Handler handler;
  std::function<void(int status)> on_unread;  // a request was refused before it could be read
  std::function<void(std::size_t)> on_tick;   // with the number of open connections
  std::function<void()> on_drain;
  const std::atomic<bool>& drain;
  const std::atomic<bool>& abort;  // drains, and cancels at once
};

// Returns once it has drained.
void serve_connections(Descriptor listener, const Listening& listening);

}  // namespace martlet::server
