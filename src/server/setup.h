// A server with no mart: it takes a data file, puts init's guesses to its owner, and writes the mart file.
#pragma once

#include <string>

#include "server/server.h"

namespace martlet::server {

inline constexpr std::size_t max_upload_bytes = 200U << 20;

// Serves a copy of `listener`, which must be on loopback, until `mart_path` is written or a signal comes. The data is
// kept beside that file.
void serve_setup(const Descriptor& listener, const std::string& mart_path, const db::OpenOptions& open,
                 const Signals& signals);

}  // namespace martlet::server
