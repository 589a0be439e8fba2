// What a server puts up with.
#pragma once

#include <chrono>
#include <cstddef>

namespace martlet::server {

inline constexpr std::size_t max_head_bytes = 32U << 10;         // the request line and all the headers
inline constexpr double keep_alive_seconds = 75;                 // longer than common proxies keep theirs
inline constexpr std::chrono::milliseconds cancel_interval(50);  // how often a wait looks to see if its client has gone

struct Limits {
  std::size_t body_bytes = 1U << 20;
  double client_seconds = 10;  // to send a whole request, or to take any more of a response
  std::size_t connections = 1000;
  int workers = 8;                   // requests that may use the database at once
  int queue = 256;                   // and that may wait for a turn,
  double queue_seconds = 30;         // for this long
  double rate = 6000;                // requests a minute from each caller; 0 for no limit
  bool rate_binds_operator = false;  // the one caller of a server with no tokens
  double drain_seconds = 25;
  std::size_t export_rows = 100'000;
};

}  // namespace martlet::server
