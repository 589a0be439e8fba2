// The audit log and approvals of MCP's calls, in a store.
#pragma once

#include <memory>
#include <string>

#include "live/failure_log.h"
#include "mcp/service.h"
#include "store/store.h"

namespace martlet::mcp {

store::Entry noted(store::Entry entry, const Use& use);  // `entry`, with what came of the use

// A query of the caller whom `asker` names waits in the store, and one yes there lets that very text run once.
Approver approver(std::shared_ptr<store::Store> store, store::Entry asker);

// `context`, with that approver, and with each use written to the audit log under `name` and `mart`.
// An entry gets the cause of its failure from `failures`.
Context kept_in(const std::shared_ptr<store::Store>& store, Context context, const std::string& name,
                const std::string& mart, std::shared_ptr<live::FailureLog> failures = nullptr);

}  // namespace martlet::mcp
