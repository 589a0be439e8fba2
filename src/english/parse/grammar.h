// The grammar as a whole.
#pragma once

#include "english/parse/chart.h"

namespace martlet::english {

// Adds every construct's phrases to a chart that has its names and values.
void compose(Chart& chart);

}  // namespace martlet::english
