// report.html: the page under web/report and a run's data, as one file that loads nothing.
#pragma once

#include <string>
#include <vector>

#include "eval/reports/summary.h"

namespace martlet::eval {

// Offered only in a site, whose worker stands beside the report.
enum class Rerun : std::uint8_t { none, offered };

std::string report_html(const std::vector<ScoredCase>& scored, const Summary& summary, Rerun rerun = Rerun::none);

}  // namespace martlet::eval
