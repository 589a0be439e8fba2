// Scores as text for a terminal, a pull request or a spreadsheet.
#pragma once

#include <string>

#include "cli/render/table.h"
#include "eval/evaluation.h"

namespace martlet::cli {

std::string summary_text(const eval::Evaluation& done);
std::string summary_markdown(const eval::Evaluation& done);
std::string results_csv(const eval::Evaluation& done);
std::string paired_text(const eval::Paired& paired);

}  // namespace martlet::cli
