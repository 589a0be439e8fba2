// What the page needs beside an answer's rows: its title, its parts, and how it may be drawn.
#pragma once

#include "agent/assistant.h"

namespace martlet::page {

Json view_of(tools::Session& session, const agent::Response& answered);

}  // namespace martlet::page
