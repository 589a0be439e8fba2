// Requests and replies as a recording holds them: in no provider's spelling, and with no address or key.
#pragma once

#include <string>

#include "llm/model.h"

namespace martlet::llm {

// Its hash names the exchange, so any change to what this writes makes every recording miss.
Json request_json(const std::string& model, const Request& request, const Json& extra_fields);

Json reply_json(const Reply& reply);  // the message, the stop, the tokens, the attempts and the time
Reply reply_from(const Json& recorded);

}  // namespace martlet::llm
