// The compiler's own files speak in the parts of a bound question, so they use those names without their namespace.
#pragma once

#include "query/bound_question.h"

namespace martlet::metrics {

using namespace query;

}  // namespace martlet::metrics
