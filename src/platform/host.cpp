#include "base/host.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>
#include <utf8proc.h>

#include <cerrno>
#include <chrono>
#include <cstdlib>
#include <cstring>

#include "base/text.h"
#include "platform/installed.h"

namespace martlet::host {

namespace chrono = std::chrono;

std::int64_t utc_micros() {
  return chrono::duration_cast<chrono::microseconds>(chrono::system_clock::now().time_since_epoch()).count();
}

double steady_ms() {
  return chrono::duration<double, std::milli>(chrono::steady_clock::now().time_since_epoch()).count();
}

std::optional<std::int32_t> zone_offset(std::string_view zone, std::int64_t utc_micros) {
  try {
    const chrono::sys_time<chrono::microseconds> instant{chrono::microseconds(utc_micros)};
    return static_cast<std::int32_t>(chrono::locate_zone(zone)->get_info(instant).offset.count());
  } catch (const std::runtime_error&) {
    return std::nullopt;
  }
}

std::vector<std::string> zone_names() {
  std::vector<std::string> names;
  if (!zone_offset("Etc/UTC", 0)) return names;  // there is no database of zones, and asking for it would throw
  for (const auto& zone : chrono::get_tzdb().zones) names.emplace_back(zone.name());
  for (const auto& link : chrono::get_tzdb().links) names.emplace_back(link.name());
  return names;
}

std::string folded(std::string_view utf8) {
  const auto options = UTF8PROC_COMPOSE | UTF8PROC_COMPAT | UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_LUMP;
  utf8proc_uint8_t* mapped = nullptr;
  const auto size = utf8proc_map(reinterpret_cast<const utf8proc_uint8_t*>(utf8.data()), std::ssize(utf8), &mapped,
                                 static_cast<utf8proc_option_t>(options));
  if (size < 0) return lower(utf8);
  std::string out(reinterpret_cast<const char*>(mapped), size);
  std::free(mapped);
  return out;
}

int character_width(int code_point) { return utf8proc_charwidth(code_point); }

Result<std::string_view> dictionary_file(std::string_view name) {
  const std::string path = installed_path(cat("share/wordnet/", name));
  const int file = open(path.c_str(), O_RDONLY | O_CLOEXEC);
  struct stat status{};
  void* bytes = file < 0 || fstat(file, &status) != 0 ? MAP_FAILED
                                                      : mmap(nullptr, status.st_size, PROT_READ, MAP_SHARED, file, 0);
  const int cause = errno;
  if (file >= 0) close(file);
  if (bytes == MAP_FAILED) return bad_input(cat("cannot read the dictionary: ", std::strerror(cause)), {path});
  return std::string_view(static_cast<const char*>(bytes), status.st_size);
}

}  // namespace martlet::host
