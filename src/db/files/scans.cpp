#include "db/files/scans.h"

#include "base/dialect.h"
#include "base/text.h"

namespace martlet::db::files {

std::string path_list(const std::vector<std::string>& paths) {
  std::vector<std::string> literals;
  for (const std::string& path : paths) {
    std::string pattern;
    for (const char letter : path) pattern += pattern_marks.contains(letter) ? cat('[', letter, ']') : cat(letter);
    literals.push_back(quote_text(pattern));
  }
  return cat('[', join(literals, ", "), ']');
}

std::unexpected<Error> blame(const std::string& path, std::string_view cause, const Error& error) {
  return bad_input(cat(cause, ": ", one_line(error.message.substr(0, error.message.find('\n')))), {path});
}

}  // namespace martlet::db::files
