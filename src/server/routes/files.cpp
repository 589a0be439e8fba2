// The files that are embedded in the program: the page, and the API's description.
#include <array>
#include <map>

#include "base/text.h"
#include "eval/suites/records.h"
#include "platform/files.h"
#include "server/data_files.h"
#include "server/routes.h"

namespace martlet::server::routes {
namespace {

struct File {
  std::string_view bytes;
  std::string_view media_type;
  std::string tag;
};

std::string_view media_type_of(std::string_view name) {
  constexpr std::array<std::pair<std::string_view, std::string_view>, 10> types{{
      {".html", "text/html; charset=utf-8"},
      {".js", "text/javascript; charset=utf-8"},
      {".css", "text/css; charset=utf-8"},
      {".txt", "text/plain; charset=utf-8"},
      {".json", "application/json"},
      {".yaml", "application/yaml"},
      {".svg", "image/svg+xml"},
      {".png", "image/png"},
      {".ico", "image/x-icon"},
      {".woff2", "font/woff2"},
  }};
  for (const auto& [ending, type] : types) {
    if (name.ends_with(ending)) return type;
  }
  return "application/octet-stream";
}

std::map<std::string, File> files_by_path() {
  std::map<std::string, File> files;
  for (const auto& [name, bytes] : data::files) {
    files[cat('/', name)] = {bytes(), media_type_of(name), cat('"', sha256(bytes()).substr(0, 32), '"')};
  }
  files["/"] = files.at("/index.html");
  return files;
}

}  // namespace

Served<Response> description(State& /*state*/, const Request& /*request*/) {
  static const Response response = json_response(eval::json_of_yaml(data::openapi_yaml(), "openapi.yaml").value());
  return response;
}

Served<Response> page(State& /*state*/, const Request& request) { return page_file(request); }

// A browser asks each time whether its copy is current, so a new version of the program never meets an old script.
Served<Response> page_file(const Request& request) {
  static const std::map<std::string, File> files = files_by_path();
  const auto found = files.find(request.path);
  if (found == files.end()) return refuse(404, "there is no such file");
  const File& file = found->second;
  Headers headers{{"Content-Type", std::string(file.media_type)}, {"Cache-Control", "no-cache"}, {"ETag", file.tag}};
  if (request.header("if-none-match").contains(file.tag)) return Response{304, std::move(headers)};
  return Response{200, std::move(headers), std::string(file.bytes)};
}

}  // namespace martlet::server::routes
