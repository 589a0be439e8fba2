// A turn of the page's conversation, as the store keeps it: how to ask it again, and never its rows.
#pragma once

#include "server/call.h"

namespace martlet::server {

store::Person person_of(const Call& call);

// The caller's own turn, as an inquiry that asks no model and no approver.
Served<agent::Inquiry> inquiry_again(const Call& call, std::int64_t id);

}  // namespace martlet::server
