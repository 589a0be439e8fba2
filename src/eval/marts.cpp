#include "eval/marts.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <unistd.h>

#include <openssl/sha.h>
#include <algorithm>
#include <array>

#include "base/text.h"
#include "ingest/options.h"
#include "ingest/snapshot/listing.h"
#include "loading/mart.h"
#include "loading/mart_source.h"
#include "loading/workspace.h"
#include "platform/files.h"

namespace martlet::eval {
namespace {

constexpr std::size_t graded_result_mb = 4096;

// The mart's cap on a result's bytes, like that on its rows, is for showing results, and must not fail a right answer.
Result<Dataset> open_dataset(const std::string& path, const loading::WorkspaceOptions& options) {
  mart::Loaded loaded = TRY(loading::load_mart(path, options.load));
  auto roomy = std::make_shared<mart::Mart>(*loaded.mart);
  roomy->limits.result_mb = std::max(roomy->limits.result_mb, graded_result_mb);
  loaded.mart = std::move(roomy);
  db::Source source = TRY(loading::source_of(path, options.load));
  return Dataset{std::move(source), TRY(loading::workspace_over(std::move(loaded), options.cancel, options.search))};
}

Result<std::vector<Dataset>> open_datasets(const std::string& path, const MartOptions& options) {
  std::vector<Dataset> datasets;
  datasets.push_back(TRY(open_dataset(path, options.workspace)));
  for (const std::string& source : options.also_on) {
    loading::WorkspaceOptions other = options.workspace;
    other.load.source = source;
    auto dataset = open_dataset(path, other);
    if (!dataset) {
      return fail(dataset.error().kind,
                  cat("--also-on ", db::without_secrets(source), ": ", dataset.error().describe()));
    }
    datasets.push_back(*std::move(dataset));
  }
  return datasets;
}

// A server's rows cannot be read whole for every run, so its schema stands for them.
std::string hash_of(const db::Schema& schema) {
  std::string text;
  for (const db::TableInfo& table : schema.tables) {
    for (const auto& column : table.columns) text += cat(table.name, '\t', column.name, '\t', column.type_name, '\n');
  }
  return sha256(text);
}

Result<std::string> hash_of_data(const db::Source& source) {
  if (!is_folder(source.location)) return hash_of_file(source.location);
  const auto ignored = TRY(ingest::ReadOptions::of(source.files, "")).ignored;
  std::string lines;
  for (const auto& entry : TRY(ingest::list_source(source.location, ignored)).entries) {
    for (const auto& file : entry.files) {
      lines += cat(TRY(hash_of_file(file.path)), "  ", relative_path(file.path, source.location), '\n');
    }
  }
  return sha256(lines);
}

Result<Json> fingerprint_of(const Dataset& dataset) {
  const std::string& location = dataset.source.location;
  if (!db::is_url(location)) return Json::object({{"source", location}, {"sha256", TRY(hash_of_data(dataset.source))}});
  return Json::object(
      {{"source", db::without_secrets(location)}, {"schema_sha256", hash_of(dataset.workspace->mart().schema)}});
}

}  // namespace

std::string mart_path(const Case& item, const Suite& suite, const MartOptions& options) {
  if (item.mart.empty()) return options.path;
  const std::string path = path_from(folder_of(suite.path), item.mart);
  return is_folder(path) ? path_from(path, "mart.yaml") : path;
}

void complete(policy::Caller& caller, const policy::Caller& defaults) {
  if (!caller.role) caller.role = defaults.role;
  if (!caller.tenant) caller.tenant = defaults.tenant;
  caller.attributes.insert(defaults.attributes.begin(), defaults.attributes.end());
}

Result<std::string> hash_of_file(const std::string& path) {
  const int file = ::open(path.c_str(), O_RDONLY | O_CLOEXEC);
  const off_t size = file < 0 ? 0 : lseek(file, 0, SEEK_END);
  void* bytes = size > 0 ? mmap(nullptr, size, PROT_READ, MAP_PRIVATE, file, 0) : MAP_FAILED;
  if (file >= 0) close(file);
  if (bytes == MAP_FAILED) return sha256(TRY(read_file(path)));
  // OpenSSL uses the processor's SHA instructions, which matters for a whole database.
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(static_cast<const unsigned char*>(bytes), size, digest.data());
  std::string hash = hex({reinterpret_cast<const char*>(digest.data()), digest.size()});
  munmap(bytes, size);
  return hash;
}

Result<Marts> Marts::open(Suite& suite, const MartOptions& options) {
  Marts marts;
  std::map<std::string, Result<std::vector<Dataset>>> by_path;
  for (Case& item : suite.cases) {
    if (item.problem) continue;
    const std::string path = mart_path(item, suite, options);
    const std::string key = absolute_path(path);
    if (!by_path.contains(key)) by_path.emplace(key, open_datasets(path, options));
    const auto& datasets = by_path.at(key);
    if (!datasets && (item.mart.empty() || datasets.error().kind != ErrorKind::bad_input)) {
      return std::unexpected(datasets.error());
    }
    complete(item.caller, options.caller);
    const auto session = datasets.and_then([&](const auto& open) { return open[0].workspace->session(item.caller); });
    if (session) marts.by_name_.try_emplace(item.mart, *datasets);
    if (!session) item.problem = bad_input(session.error().describe(), item.place).error();
  }
  if (marts.by_name_.empty()) return std::unexpected(*suite.cases.front().problem);
  if (by_path.size() > 1 && (options.workspace.load.source || !options.also_on.empty())) {
    return bad_input("--source and --also-on name one mart's data, and these cases use several marts");
  }
  return marts;
}

Result<Json> Marts::fingerprints() const {
  Json list = Json::array();
  for (const auto& [name, datasets] : by_name_) {
    const std::string& path = datasets[0].workspace->mart().path;
    Json data = Json::array();
    for (const Dataset& dataset : datasets) data.push(TRY(fingerprint_of(dataset)));
    list.push(Json::object({{"path", path}, {"sha256", TRY(hash_of_file(path))}, {"data", std::move(data)}}));
  }
  return list;
}

}  // namespace martlet::eval
