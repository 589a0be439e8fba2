// Compares two readings of a mart file by what they let callers see.
#pragma once

#include <string>

#include "mart/mart.h"

namespace martlet::live {

// One thing that `changed` shows to some caller and `served` does not, as a phrase; empty if there is none. What cannot
// be shown to be as strict counts as looser, such as a row filter with other text.
std::string loosening(const mart::Mart& served, const mart::Mart& changed);

// Whether `changed` has no roles, or no tenants, where `served` has.
bool has_lost_all_rules(const mart::Mart& served, const mart::Mart& changed);

}  // namespace martlet::live
