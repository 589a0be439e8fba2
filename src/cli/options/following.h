// What the commands that stay running share: a mart that follows its file and its data.
#pragma once

#include <atomic>
#include <memory>
#include <string>

#include "cli/command.h"
#include "live/live_mart.h"

namespace martlet::cli {

// Counts SIGHUPs, which no longer end the program once this has been called.
const std::atomic<unsigned>& hangups();

Result<live::MartSource> mart_source(const Arguments& arguments, std::string path);
// The mart that the flags name, and if it `takes_questions`, their model. Reloads are told on standard error.
Result<std::shared_ptr<live::LiveMart>> open_live_mart(const Arguments& arguments, bool takes_questions,
                                                       std::shared_ptr<live::FailureLog> failures);

}  // namespace martlet::cli
