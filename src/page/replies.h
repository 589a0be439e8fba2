// The JSON that the page is sent, by a server or by a site that has none.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "agent/assistant.h"
#include "page/edits.h"

namespace martlet::page {

std::optional<english::Conversation> conversation_in(const Json& json);

// With the formats of its columns, and the conversation to send with the next question.
Json answer_json(const agent::Response& answered, tools::Session& session);
// What history keeps of that JSON, once it has its view: how to ask again, and never the rows.
Json turn_for(const std::string& typed, const Json& answer);
Json query_json(const tools::QueryOutcome& outcome, std::string_view sql, const mart::Mart& mart);
Json choices_json(const std::vector<Edit>& edits, const policy::Policy& policy);
Result<Json> freshness_json(tools::Session& session);

// `object`, with `role`, `tenant` and `attrs`, given or not.
Json with_whole_caller(Json object, const policy::Caller& caller);
// The label of a caller's tenant, where a table has a row for each tenant and the session may read it.
Json tenant_name(tools::Session& session, const policy::Caller& of);

}  // namespace martlet::page
