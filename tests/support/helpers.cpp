#include "support/helpers.h"

#include "base/text.h"

namespace martlet::test {

Scratch::Scratch() : folder_(must(TemporaryFolder::make())) {}

std::string Scratch::path(const std::string& name) const {
  return name.empty() ? folder_.path() : path_from(folder_.path(), name);
}

std::string Scratch::write(const std::string& name, const std::string& content) {
  must(write_file(path(name), content));
  return path(name);
}

std::vector<Json> read_json_lines(const std::string& path) {
  std::vector<Json> lines;
  for (const auto& line : split(must(read_file(path)), '\n')) {
    if (!trim(line).empty()) lines.push_back(must(Json::parse(line)));
  }
  return lines;
}

std::vector<Case> read_cases(const std::string& path) {
  std::vector<Case> cases;
  int number = 0;
  for (const auto& line : split(must(read_file(path)), '\n')) {
    ++number;
    if (line.starts_with("== ")) {
      cases.push_back({.title = line.substr(3), .where = cat(file_name(path), ':', number)});
    } else if (cases.empty()) {
      continue;
    } else if (line.starts_with("-- ")) {
      cases.back().parts.emplace_back(line.substr(3), "");
    } else {
      (cases.back().parts.empty() ? cases.back().body : cases.back().parts.back().second) += line + '\n';
    }
  }
  for (auto& one : cases) {
    one.body = std::string(trim(one.body));
    for (auto& [name, text] : one.parts) text = std::string(trim(text));
  }
  if (cases.empty()) throw std::runtime_error(path + " holds no case");
  return cases;
}

}  // namespace martlet::test
