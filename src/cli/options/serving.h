// What `serve` and `demo --serve` share.
#pragma once

#include <vector>

#include "cli/command.h"
#include "cli/options/following.h"
#include "server/server.h"

namespace martlet::cli {

Option port_option();
// Listens at --port, prints the address, and serves until SIGTERM or Ctrl-C.
Result<Exit> run_server(const Arguments& arguments, server::Options options,
                        server::Descriptor listener = server::Descriptor());
// Listens, and returns once mart.yaml has been made from an uploaded file, or at a signal.
Result<server::Descriptor> start_from_a_file(const Arguments& arguments, server::Address& address);

}  // namespace martlet::cli
