// report.html: the page under web/report and a run's data, as one file that loads nothing.
#pragma once

#include <string>
#include <vector>

#include "eval/reports/summary.h"

namespace martlet::eval {

std::string report_html(const std::vector<ScoredCase>& scored, const Summary& summary);

}  // namespace martlet::eval
