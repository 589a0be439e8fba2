// The way out to the page's worker: web/site/worker.js answers.
#pragma once

#include "base/json.h"

namespace martlet::browser {

Json ask_script(std::string_view what, const Json& request);

}  // namespace martlet::browser
