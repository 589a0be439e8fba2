// What `serve` and `demo --serve` share.
#pragma once

#include <vector>

#include "cli/command.h"
#include "cli/following.h"
#include "server/server.h"

namespace martlet::cli {

Option port_option();
// Listens at --port, prints the address, and serves until SIGTERM or Ctrl-C.
Result<Exit> run_server(const Arguments& arguments, server::Options options);

}  // namespace martlet::cli
