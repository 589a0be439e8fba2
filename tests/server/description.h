// Holds replies against the OpenAPI description.
#pragma once

#include <string_view>

#include "driver/http_client.h"

namespace martlet::test {

const Json& api_description();
// Fails the test unless the status, the media type and the body are as described. It is stricter than JSON Schema: a
// field that an object's schema does not list fails too, so that none goes undocumented.
void expect_as_described(std::string_view method, std::string_view target, const Reply& reply);

}  // namespace martlet::test
