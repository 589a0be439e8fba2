// Clients of different tenants, mixed, against one server whose workers keep being killed.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace martlet::test {

struct SoakPlan {
  std::string program;
  int clients = 0;  // each of its own tenant
  double seconds = 0;
  int kill_every_ms = 0;
};

struct SoakResult {
  std::size_t right = 0;           // replies that were exactly the tenant's own
  std::size_t fewest_right = 0;    // of any one client
  std::size_t interrupted = 0;     // said that their worker had died, and held no rows
  std::vector<std::string> wrong;  // any other reply
  std::size_t workers_killed = 0;
  std::size_t unlogged = 0;  // answers that the audit log lacks
  struct Sample {
    double server_mb = 0;
    double workers_mb = 0;
    std::size_t descriptors = 0;
  };
  std::vector<Sample> samples;  // one at each kill
  int exit_status = -1;         // after SIGTERM
};

SoakResult soak(const SoakPlan& plan);

}  // namespace martlet::test
