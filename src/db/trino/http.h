// HTTP as Trino's protocol asks for it: credentials, retries, and the ways of gateways.
#pragma once

#include <string>

#include "db/limits.h"
#include "db/trino/address.h"
#include "net/http_client.h"

namespace martlet::db {

// For one thread at a time.
class TrinoHttp {
 public:
  explicit TrinoHttp(TrinoAddress address) : address_(std::move(address)) {}

  // A successful reply. Credentials go to the address's own origin, and nowhere else.
  Result<net::Reply> send(net::Request request, const Watch& watch);
  [[nodiscard]] const TrinoAddress& address() const { return address_; }

 private:
  [[nodiscard]] net::Request signed_for(net::Request request) const;
  [[nodiscard]] std::unexpected<Error> failure(const net::Reply& last, const net::Request& request) const;

  TrinoAddress address_;
  net::HttpClient client_;
};

}  // namespace martlet::db
