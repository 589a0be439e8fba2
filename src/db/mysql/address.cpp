#include "db/mysql/address.h"

#include <algorithm>
#include <optional>

#include "base/text.h"
#include "db/url.h"

namespace martlet::db {
namespace {

using Tls = MysqlAddress::Tls;

// The words of the mysql program's own --ssl-mode.
Result<Tls> tls_named(std::string_view mode) {
  if (iequals(mode, "disabled")) return Tls::disabled;
  if (iequals(mode, "preferred")) return Tls::preferred;
  if (iequals(mode, "required")) return Tls::required;
  if (iequals(mode, "verify_ca") || iequals(mode, "verify_identity")) return Tls::verified;
  return bad_input("a MySQL source's ssl-mode is disabled, preferred, required or verify_identity");
}

Status apply(std::string_view parameter, MysqlAddress& address, std::optional<Tls>& tls) {
  const std::string name = replace_all(lower(cut_at(parameter, '=').first), "_", "-");
  const std::string value = percent_decoded(cut_at(parameter, '=').second);
  const std::pair<std::string_view, std::string*> texts[]{
      {"user", &address.user},      {"password", &address.password},         {"socket", &address.socket},
      {"ssl-ca", &address.ca_file}, {"ssl-cert", &address.certificate_file}, {"ssl-key", &address.key_file}};
  std::vector<std::string> known{"ssl-mode", "schemas"};
  for (const auto& [key, field] : texts) {
    known.emplace_back(key);
    if (name == key) *field = value;
  }
  if (name == "ssl-mode") tls = TRY(tls_named(value));
  if (name == "schemas") address.other_schemas = split(value, ',');
  if (std::ranges::contains(known, name)) return {};
  // The name is not quoted, as it may be the tail of a password with an & in it.
  return bad_input(cat("a MySQL source takes only the parameters ", list_of(known, "and")), {}, nearest(name, known));
}

}  // namespace

Result<MysqlAddress> MysqlAddress::parse(std::string_view location) {
  const Url url = Url::cut(location).value_or(Url());
  auto [host, database] = cut_at(url.address, '/');
  std::optional<std::int64_t> port = MysqlAddress().port;
  if (const std::size_t colon = host.rfind(':'); colon != std::string_view::npos && !host.ends_with(']')) {
    port = parse_integer(host.substr(colon + 1));
    host = host.substr(0, colon);
  }
  if (host.starts_with('[')) host = host.substr(1, host.size() - 2);
  if (!port || *port < 1 || *port > UINT16_MAX || database.empty() || database.contains('/'))
    return bad_input("a MySQL source is written mysql://user:password@host:port/database");
  MysqlAddress address{.host = std::string(host),
                       .port = static_cast<unsigned>(*port),
                       .user = percent_decoded(cut_at(url.credentials, ':').first),
                       .password = percent_decoded(cut_at(url.credentials, ':').second),
                       .database = percent_decoded(database)};
  std::optional<Tls> tls;
  for (const std::string& parameter : split(url.parameters, '&')) {
    if (!parameter.empty()) TRY(apply(parameter, address, tls));
  }
  address.tls = tls.value_or(address.ca_file.empty() ? Tls::preferred : Tls::verified);
  return address;
}

}  // namespace martlet::db
