// JSON-RPC 2.0 as MCP uses it, and the revisions of MCP that are spoken.
#pragma once

#include <algorithm>
#include <array>
#include <cstdint>
#include <expected>
#include <string>
#include <string_view>

#include "base/json.h"

namespace martlet::mcp {

// The latest first. It alone is stateless; the others begin with `initialize`.
inline constexpr std::array<std::string_view, 5> revisions{"2026-07-28", "2025-11-25", "2025-06-18", "2025-03-26",
                                                           "2024-11-05"};
inline constexpr std::string_view stateless_revision = revisions[0];
inline constexpr std::string_view last_revision_with_batches = "2025-03-26";
inline bool is_spoken(std::string_view revision) { return std::ranges::contains(revisions, revision); }
Json spoken_revisions();

enum class Code : std::int16_t {
  parse_error = -32700,
  invalid_request = -32600,
  method_not_found = -32601,
  invalid_params = -32602,
  internal_error = -32603,
  resource_not_found = -32002,  // only before the stateless revision
  header_mismatch = -32020,
  unsupported_revision = -32022,
};

struct Fault {
  Code code = Code::internal_error;
  std::string message;
  Json data;
};
template <class T>
using OrFault = std::expected<T, Fault>;
std::unexpected<Fault> fault(Code code, std::string message, Json data = {});
std::unexpected<Fault> unsupported_revision(std::string_view requested);

// A view of a well-formed message, which must outlive it.
struct Message {
  const Json& id;           // null for a notification
  std::string_view method;  // empty for a client's reply, which is ignored: no request is ever sent to a client
  const Json& params;       // an object, or null

  [[nodiscard]] bool wants_reply() const { return !id.is_null() && !method.empty(); }
  [[nodiscard]] const Json& revision() const;  // that its `_meta` names, or null
  [[nodiscard]] bool is_stateless() const { return revision().text() == stateless_revision; }
};

OrFault<Json> parse(std::string_view text);
OrFault<Message> message_in(const Json& json);
// What every request of the stateless revision must carry. One that names no revision is of an earlier one.
OrFault<void> check_meta(const Message& message);

// The reply to `request`, which may be malformed; its id is null where none could be read.
Json reply_to(const Json& request, OrFault<Json> outcome);

}  // namespace martlet::mcp
