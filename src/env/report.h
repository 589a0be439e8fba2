// The page under web/report that shows rollouts, with their data, as one file that loads nothing.
#pragma once

#include <string>
#include <vector>

#include "env/trajectory.h"

namespace martlet::env {

std::string report_html(const std::vector<Trajectory>& trajectories, const std::vector<Curve>& curves);

}  // namespace martlet::env
