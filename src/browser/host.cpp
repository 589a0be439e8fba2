// base/host.h, for a browser.
#include "base/host.h"

#include <algorithm>
#include <chrono>
#include <cstdlib>
#include <memory>

#include "base/text.h"
#include "browser/script.h"

extern "C" char* martlet_script(const char* request);  // in imports.js; its reply is from malloc

namespace martlet {

Json browser::ask_script(std::string_view what, const Json& request) {
  const std::unique_ptr<char, decltype(&std::free)> reply(martlet_script(Json::array({what, request}).dump().c_str()),
                                                          std::free);
  return Json::parse(reply.get()).value_or(Json());
}

namespace chrono = std::chrono;

std::int64_t host::utc_micros() {
  return chrono::duration_cast<chrono::microseconds>(chrono::system_clock::now().time_since_epoch()).count();
}

double host::steady_ms() {
  return chrono::duration<double, std::milli>(chrono::steady_clock::now().time_since_epoch()).count();
}

std::optional<std::int32_t> host::zone_offset(std::string_view zone, std::int64_t utc_micros) {
  return browser::ask_script("offset", Json::object({{"zone", zone}, {"ms", utc_micros / 1000}})).integer();
}

std::vector<std::string> host::zone_names() { return {}; }  // only to mend a mart file, and a site's has been checked

std::string host::folded(std::string_view utf8) {
  if (std::ranges::all_of(utf8, [](unsigned char byte) { return byte < 0x80; })) return lower(utf8);
  return browser::ask_script("fold", utf8).text();
}

int host::character_width(int /*code_point*/) { return 1; }

Result<std::string_view> host::dictionary_file(std::string_view name) {
  const Json placed = browser::ask_script("dictionary", name);
  const auto at = static_cast<std::uintptr_t>(placed["at"].integer().value_or(0));
  if (at == 0) return bad_input("the site has no dictionary");
  // NOLINTNEXTLINE(performance-no-int-to-ptr): the script copied it into our memory.
  return std::string_view(reinterpret_cast<const char*>(at), placed["size"].integer().value_or(0));
}

}  // namespace martlet
