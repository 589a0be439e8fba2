#include "ingest/formats/scans.h"

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "sql/dialect.h"

namespace martlet::ingest {

std::string path_list(const std::vector<std::string>& paths) {
  std::vector<std::string> literals;
  for (const std::string& path : paths) {
    std::string pattern;
    for (const char letter : path) pattern += pattern_marks.contains(letter) ? cat('[', letter, ']') : cat(letter);
    literals.push_back(dialects::duckdb.quote_text(pattern));
  }
  return cat('[', join(literals, ", "), ']');
}

std::unexpected<Error> blame(const std::string& path, std::string_view cause, const Error& error) {
  return bad_input(cat(cause, ": ", one_line(error.message.substr(0, error.message.find('\n')))), {path});
}

}  // namespace martlet::ingest
