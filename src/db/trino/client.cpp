#include "db/trino/client.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"
#include "db/failures.h"
#include "db/statement.h"

namespace martlet::db {
namespace {

constexpr double cancel_seconds = 2;

std::unexpected<Error> not_trino() {
  return fail(ErrorKind::database, "the server's answer is not in Trino's protocol");
}

std::unexpected<Error> failure(const Json& error) {
  const std::string& type = error["errorType"].text();
  std::string cause = cause_of(error["message"].text());
  if (type == "USER_ERROR") return fail(ErrorKind::database, std::move(cause));
  // The rest can name a node, a connector's host or a file.
  if (type != "INSUFFICIENT_RESOURCES") return unavailable(std::move(cause));
  return with_summary("the query met one of the database's limits", fail(ErrorKind::limit, std::move(cause)));
}

// A page may hold more rows than are wanted, up to the 16 MB that Trino aims at.
std::size_t page_bytes(const RunOptions& options) {
  return std::clamp<std::size_t>(options.max_bytes, 32U << 20, 512U << 20);
}

// False once there is no room for more.
Result<bool> add_rows(const Json& page, std::string_view zone, Collector& collector) {
  const std::vector<Json>& columns = page["columns"].items();
  if (page["data"].is(Json::Kind::object)) return not_trino();
  for (const Json& cells : page["data"].items()) {
    if (cells.items().size() != columns.size()) return not_trino();
    if (!collector.has_room()) return false;
    Row row;
    row.reserve(columns.size());
    for (const Json& cell : cells.items()) row.push_back(trino_value(cell, columns[row.size()]["typeSignature"], zone));
    TRY(collector.add(std::move(row)));
  }
  return true;
}

}  // namespace

std::vector<std::string> TrinoClient::headers(const RunOptions& options) const {
  // "NONE" says that the client can do transactions. Without the capabilities, times are rounded to
  // milliseconds, and a NUMBER comes as text.
  std::vector<std::string> headers{"X-Trino-Source: martlet", "X-Trino-Client-Capabilities: PARAMETRIC_DATETIME,NUMBER",
                                   "X-Trino-Catalog: " + address().catalog, "X-Trino-Time-Zone: " + options.time_zone,
                                   "X-Trino-Transaction-Id: " + (in_transaction() ? transaction_ : "NONE")};
  if (!address().schema.empty()) headers.push_back("X-Trino-Schema: " + address().schema);
  // The server's own limit is for when this process is no longer there to cancel.
  if (options.seconds > 0) {
    headers.push_back(cat("X-Trino-Session: query_max_run_time=", fixed(std::ceil(options.seconds) + 1, 0), "s"));
  }
  return headers;
}

Result<Json> TrinoClient::fetch_page(const net::Request& request, const Watch& watch) {
  const net::Reply reply = TRY(http_.send(request, watch));
  auto page = Json::parse(reply.body);
  if (!page || !page->has("id")) return not_trino();
  next_page_ = (*page)["nextUri"].text();
  if (const auto next = net::Address::parse(next_page_); next && address().via_gateway)
    next_page_ = cat(address().origin, next->path, next->query);
  if (auto started = reply.header("x-trino-started-transaction-id"); !started.empty()) transaction_ = started;
  if (!reply.header("x-trino-clear-transaction-id").empty()) forget_transaction();
  if ((*page)["error"]["errorName"].text() == "UNKNOWN_TRANSACTION") lost_a_transaction_ = true;
  if (!(*page)["error"].is_null()) return failure((*page)["error"]);
  return page;
}

Result<TrinoResult> TrinoClient::read_pages(Json page, const RunOptions& options, const Watch& watch) {
  Collector collector(options);
  std::vector<std::string> types;
  while (true) {
    if (types.empty()) {
      for (const Json& column : page["columns"].items()) {
        collector.add_column(column["name"].text());
        types.push_back(column["type"].text());
      }
    }
    if (!TRY(add_rows(page, options.time_zone, collector)) || next_page_.empty()) break;
    page = TRY(fetch_page({.url = next_page_, .max_reply_bytes = page_bytes(options)}, watch));
  }
  return TrinoResult{collector.finish(), std::move(types)};
}

Result<TrinoResult> TrinoClient::run(std::string_view sql, const RunOptions& options, const Watch& watch) {
  const net::Request post{"POST", address().origin + "/v1/statement", headers(options), std::string(sql),
                          page_bytes(options)};
  auto result =
      fetch_page(post, watch).and_then([&](Json page) { return read_pages(std::move(page), options, watch); });
  if (!next_page_.empty()) {
    std::ignore = http_.send({"DELETE", std::exchange(next_page_, {})}, Watch({.seconds = cancel_seconds}));
  }
  return result;
}

}  // namespace martlet::db
