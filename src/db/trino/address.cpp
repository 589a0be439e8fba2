#include "db/trino/address.h"

#include <algorithm>

#include "base/text.h"
#include "db/url.h"

namespace martlet::db {
namespace {

Status apply(std::string_view parameter, TrinoAddress& address, std::optional<bool>& tls) {
  const std::string name = lower(cut_at(parameter, '=').first);
  const std::string value = percent_decoded(cut_at(parameter, '=').second);
  if (name == "ssl") {
    if (!iequals(value, "true") && !iequals(value, "false")) return bad_input("a Trino source's ssl is true or false");
    tls = iequals(value, "true");
  } else if (name == "user") {
    address.user = value;
  } else if (name == "password") {
    address.password = value;
  } else if (name == "token" || name == "accesstoken") {
    address.token = value;
  } else if (name == "ca_file") {
    address.ca_file = value;
  } else if (name == "routing_group") {
    address.routing_group = value;
  } else if (name == "gateway") {
    if (!iequals(value, "true") && !iequals(value, "false"))
      return bad_input("a Trino source's gateway is true or false");
    address.via_gateway = iequals(value, "true");
  } else if (name == "schemas") {
    address.other_schemas = split(lower(value), ',');
  } else {  // the name is not quoted, as it may be the tail of a password with an & in it
    const std::vector<std::string> known{"user",    "password", "token",   "ssl",
                                         "ca_file", "schemas",  "gateway", "routing_group"};
    return bad_input(cat("a Trino source takes only the parameters ", list_of(known, "and")), {}, nearest(name, known));
  }
  return {};
}

}  // namespace

Result<TrinoAddress> TrinoAddress::parse(std::string_view location) {
  const Url url = Url::cut(location).value_or(Url());
  const auto [host, path] = cut_at(url.address, '/');
  const auto [catalog, rest] = cut_at(path, '/');
  const auto [schema, surplus] = cut_at(rest, '/');
  if (host.empty() || catalog.empty() || !surplus.empty()) {
    return bad_input("a Trino source is written trino://host:port/catalog/schema");
  }
  TrinoAddress address{.catalog = lower(percent_decoded(catalog)),
                       .schema = lower(percent_decoded(schema)),
                       .user = percent_decoded(cut_at(url.credentials, ':').first),
                       .password = percent_decoded(cut_at(url.credentials, ':').second)};
  std::optional<bool> tls;
  for (const std::string& parameter : split(url.parameters, '&')) {
    if (!parameter.empty()) TRY(apply(parameter, address, tls));
  }
  if (address.user.empty() && !address.password.empty()) return bad_input("a Trino password needs a user name");
  if (address.user.empty() && address.token.empty()) address.user = "martlet";
  if (const std::string headers =
          cat(address.user, address.token, address.catalog, address.schema, address.routing_group);
      one_line(headers) != headers) {
    return bad_input("a Trino source cannot hold control characters");
  }
  const bool implied = !address.password.empty() || !address.token.empty() || !address.ca_file.empty();
  const bool secure = tls.value_or(implied || host.ends_with(":443"));
  const bool has_port = host.contains(':') && !host.ends_with(']');
  address.origin = cat(secure ? "https://" : "http://", lower(host), has_port ? "" : secure ? ":443" : ":8080");
  return address;
}

}  // namespace martlet::db
