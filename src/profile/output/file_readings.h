// How data files were read, written into the draft so that they are always read so.
#pragma once

#include <string>

#include "profile/draft.h"
#include "profile/init.h"
#include "profile/output/render.h"

namespace martlet::profile {

// With the user's settings, and with leave to reshape its tables.
db::Source source_for_drafting(const InitOptions& options);
// Gives the draft's tables their `file:` settings and types. The source has been opened.
void pin_file_readings(Draft& draft, const db::Source& source);
Entry file_entry(const DraftTable& table);
// Saves loading the files again under the mart file's settings, if those are just what was pinned.
void keep_snapshot_for_mart(const db::Source& source, const std::string& mart_text);

}  // namespace martlet::profile
