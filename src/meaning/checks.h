// The checks, one for each finding and each in a file of its own under checks/. They do not depend on one another.
#pragma once

#include "meaning/analysis.h"

namespace martlet::meaning {

void check_unknown_value(Analysis& analysis);
void check_wrong_time_column(Analysis& analysis);
void check_missing_filter(Analysis& analysis);
void check_fan_out(Analysis& analysis);
void check_unknown_join(Analysis& analysis);
void check_stock_over_time(Analysis& analysis);
void check_mixed_units(Analysis& analysis);
void check_missing_period(Analysis& analysis);
void check_partial_day(Analysis& analysis);
void check_wrong_timezone(Analysis& analysis);
void check_lost_outer_join(Analysis& analysis);
void check_null_trap(Analysis& analysis);
void check_integer_division(Analysis& analysis);

// fan_out that the mart declares. True if a history is joined without its range, which says all there is to say.
bool check_repeated_rows(Analysis& analysis);
// unknown_value for columns without a closed list, once a result has come back empty.
void check_near_values(Analysis& analysis);

}  // namespace martlet::meaning
