// Trino's client protocol, for the reader and the writer: post a statement, then follow its pages.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "db/trino/http.h"

namespace martlet::db {

struct TrinoResult {
  ResultSet table;
  std::vector<std::string> types;  // of the columns
};

class TrinoClient {
 public:
  explicit TrinoClient(TrinoAddress address) : http_(std::move(address)) {}

  // One statement, in the transaction that an earlier one started, if any. One that is not read to its end is
  // cancelled.
  Result<TrinoResult> run(std::string_view sql, const RunOptions& options, const Watch& watch);
  void forget_transaction() { transaction_.clear(); }
  [[nodiscard]] bool in_transaction() const { return !transaction_.empty(); }
  [[nodiscard]] bool lost_a_transaction() const { return lost_a_transaction_; }
  [[nodiscard]] const TrinoAddress& address() const { return http_.address(); }

 private:
  [[nodiscard]] std::vector<std::string> headers(const RunOptions& options) const;
  Result<Json> fetch_page(const net::Request& request, const Watch& watch);
  Result<TrinoResult> read_pages(Json page, const RunOptions& options, const Watch& watch);

  TrinoHttp http_;
  std::string transaction_;
  std::string next_page_;
  bool lost_a_transaction_ = false;
};

// `type` is a column's typeSignature. Zoned timestamps get the offset of `zone`.
Value trino_value(const Json& cell, const Json& type, std::string_view zone);

}  // namespace martlet::db
