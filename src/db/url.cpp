#include "db/url.h"

#include <algorithm>
#include <array>
#include <charconv>

#include "base/text.h"
#include "db/source.h"

namespace martlet::db {
namespace {

constexpr std::size_t none = std::string_view::npos;

// Parameters open with "?name=". A password may hold a bare "?" too, but what precedes that is no host and port.
std::size_t start_of_parameters(std::string_view rest) {
  for (std::size_t at = rest.find('?'); at != none; at = rest.find('?', at + 1)) {
    const std::string_view before = rest.substr(0, at);
    const bool past_password = before.find_first_of("@/") != none || !before.contains(':') ||
                               parse_integer(before.substr(before.rfind(':') + 1));
    if (rest.find('@', at) == none || (past_password && rest.find('=', at) < rest.find('@', at))) return at;
  }
  return rest.size();
}

bool is_secret(std::string_view parameter) {
  constexpr std::array<std::string_view, 4> signs{"password", "token", "secret", "scram_"};
  const std::string name = lower(percent_decoded(parameter.substr(0, parameter.find('='))));
  return std::ranges::any_of(signs, [&](std::string_view sign) { return name.contains(sign); });
}

}  // namespace

std::optional<Url> Url::cut(std::string_view location) {
  const std::size_t end = location.find("://");
  if (end == none || end == 0 || location.find('/') < end) return std::nullopt;
  Url url{location.substr(0, end)};
  const std::string_view rest = location.substr(end + 3);
  url.address = rest.substr(0, start_of_parameters(rest));
  url.parameters = rest.substr(std::min(url.address.size() + 1, rest.size()));
  if (const std::size_t at = url.address.rfind('@'); at != none) {
    url.credentials = url.address.substr(0, at);
    url.address.remove_prefix(at + 1);
  }
  return url;
}

Status Url::check() const {
  const bool stray_at = credentials.empty() && !address.contains('/') && parameters.contains('@');
  if (stray_at || credentials.find_first_of("@/") != none) {
    return bad_input("in a source's user name or password, write @ as %40 and / as %2F");
  }
  return {};
}

std::pair<std::string_view, std::string_view> cut_at(std::string_view text, char separator) {
  const std::size_t at = std::min(text.find(separator), text.size());
  return {text.substr(0, at), text.substr(std::min(at + 1, text.size()))};
}

std::string percent_decoded(std::string_view text) {
  std::string out;
  while (!text.empty()) {
    unsigned char byte = 0;
    const bool escaped = text.size() >= 3 && text[0] == '%' &&
                         std::from_chars(text.data() + 1, text.data() + 3, byte, 16).ptr == text.data() + 3;
    out += escaped ? static_cast<char>(byte) : text[0];
    text.remove_prefix(escaped ? 3 : 1);
  }
  return out;
}

bool is_url(std::string_view location) { return Url::cut(location).has_value(); }

std::string without_secrets(std::string_view location) {
  const auto url = Url::cut(location);
  if (!url) return std::string(location);
  const std::string_view user = url->credentials.substr(0, url->credentials.find(':'));
  std::vector<std::string> kept = split(url->parameters, '&');
  std::erase_if(kept, [](const std::string& parameter) { return !parameter.contains('=') || is_secret(parameter); });
  return cat(url->scheme, "://", user, user.empty() ? "" : "@", url->address, kept.empty() ? "" : "?", join(kept, "&"));
}

// A secret parameter is one that without_secrets would drop.
WrittenSource written_url(const std::string& source) {
  const Url url = *Url::cut(source);
  WrittenSource written{cat(url.scheme, "://")};
  const auto variable = [&](std::string_view secret) {
    std::string name = "MARTLET_" + upper(join(name_words(secret), "_"));
    while (std::ranges::contains(written.secrets, name)) name += "_2";
    return cat("${", written.secrets.emplace_back(std::move(name)), '}');
  };
  const std::size_t colon = url.credentials.find(':');
  written.text += url.credentials.substr(0, colon);
  if (colon != none && colon + 1 < url.credentials.size()) written.text += ':' + variable("password");
  written.text += cat(url.credentials.empty() ? "" : "@", url.address);

  const std::string shown = without_secrets(source);
  const std::vector<std::string> harmless = split(Url::cut(shown)->parameters, '&');
  std::vector<std::string> parameters;
  for (const std::string& parameter : split(url.parameters, '&')) {
    if (!parameter.contains('=')) continue;
    const std::string name = parameter.substr(0, parameter.find('='));
    parameters.push_back(std::ranges::contains(harmless, parameter) ? parameter : cat(name, '=', variable(name)));
  }
  if (!parameters.empty()) written.text += '?' + join(parameters, "&");
  return written;
}

}  // namespace martlet::db
