// What the page needs beside an answer's rows: its title, its parts, and how it may be drawn.
#pragma once

#include "server/call.h"

namespace martlet::server {

Json view_of(const Call& call, const agent::Response& answered);

}  // namespace martlet::server
