// Takes a request through the checks that all routes share, to its own.
#pragma once

#include "server/http/message.h"

namespace martlet::server {

struct State;

// In order: how it came, its route, its token, its caller's rate, its fields, and its caller's place in the mart.
Response route(State& state, const Request& request, Client& client);

}  // namespace martlet::server
