#include "eval/folder.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>

#include "base/text.h"
#include "eval/suites/records.h"
#include "language/inflection.h"
#include "platform/files.h"

namespace martlet::eval {
namespace {

using Notes = std::vector<std::string>;

// The summary goes first and the manifest last, so that a folder left half moved still reads as that run, unfinished.
constexpr std::array run_files{summary_file,  results_file, report_file,  junit_file,
                               markdown_file, csv_file,     answers_file, manifest_file};

std::unexpected<Error> cannot_write(const std::string& path) {
  return bad_input(cat("cannot write it: ", lower(std::strerror(errno))), {path});
}

std::string line_key(const Json& line) { return Json::array({line["id"], line["arm"], line["run"]}).dump(); }

class LockedFolder final : public RunFolder {
 public:
  LockedFolder(std::string path, Json manifest) : path_(std::move(path)), manifest_(std::move(manifest)) {}
  ~LockedFolder() override {
    if (answers_ >= 0) close(answers_);
    if (lock_ >= 0) close(lock_);
  }

  Status enter(IfTaken if_taken, Notes& notes) {
    TRY(make_folders(path_));
    lock_ = ::open(path_.c_str(), O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    if (lock_ < 0) return cannot_write(path_);
    if (flock(lock_, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      return bad_input("another run is writing to this folder", {path_});
    }
    const bool taken = std::ranges::any_of(run_files, [&](const char* name) { return path_exists(file(name)); });
    const bool resuming = taken && if_taken != IfTaken::set_aside && TRY(take_over(if_taken));
    if (taken) TRY(resuming ? read_answers(notes) : set_aside(notes));
    if (!resuming) TRY(write_file(file(manifest_file), manifest_.dump(2) + '\n'));
    answers_ = ::open(file(answers_file).c_str(), O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC, 0666);
    if (answers_ < 0) return cannot_write(file(answers_file));
    return {};
  }

  [[nodiscard]] const Json& manifest() const override { return manifest_; }

  [[nodiscard]] std::optional<Json> answer_to(const Json& request) const override {
    const auto found = earlier_.empty() ? earlier_.end() : earlier_.find(line_key(request));
    return found == earlier_.end() ? std::nullopt : std::make_optional(found->second);
  }

  Status keep(const Json& request, const Json& line) override {
    Json whole = Json::object({{"version", format_version}});
    for (const char* key : {"id", "arm", "run", "question"}) whole.set(key, request[key]);
    for (const char* key : {"response", "error", "ms", "tokens", "usage", "cost", "trace"}) {
      if (line.has(key)) whole.set(key, line[key]);
    }
    const std::string text = whole.dump() + '\n';
    const std::scoped_lock lock(mutex_);
    for (std::string_view rest = text; !rest.empty();) {
      const ssize_t count = write(answers_, rest.data(), rest.size());
      if (count < 0 && errno != EINTR) return cannot_write(file(answers_file));
      rest.remove_prefix(std::max<ssize_t>(count, 0));
    }
    return {};
  }

 private:
  [[nodiscard]] std::string file(const char* name) const { return path_from(path_, name); }

  // Whether to go on with the run that is there.
  Result<bool> take_over(IfTaken if_taken) {
    constexpr std::string_view way_out = "; choose another --out, or give --force to set it aside and start afresh";
    if (!path_exists(file(manifest_file))) {
      return bad_input(cat("this folder holds results, with no manifest", way_out), {path_});
    }
    Json earlier = TRY(read_stored(file(manifest_file)));
    if (const auto changed = changed_parts(manifest_, earlier); !changed.empty()) {
      return bad_input(cat("this folder holds a run that differs in its ", list_of(changed, "and"), way_out), {path_});
    }
    if (if_taken == IfTaken::decide && path_exists(file(summary_file))) return false;
    manifest_ = std::move(earlier);
    return true;
  }

  // A last line without its newline was torn by the kill, and is cut off.
  Status read_answers(Notes& notes) {
    const std::string path = file(answers_file);
    std::string text = path_exists(path) ? TRY(read_file(path)) : "";
    const std::size_t whole = text.rfind('\n') + 1;
    if (whole < text.size() && truncate(path.c_str(), static_cast<off_t>(whole)) != 0) return cannot_write(path);
    text.resize(whole);
    for (Record& record : parse_json_lines(text, path)) {
      if (!record.object) continue;
      const std::string key = line_key(*record.object);
      earlier_.emplace(key, *std::move(record.object));
    }
    notes.push_back(cat("resumed, with ", language::counted(std::ssize(earlier_), "answer"), " kept from before"));
    return {};
  }

  Status set_aside(Notes& notes) const {
    const std::string aside = next_numbered(path_, "previous");
    TRY(make_folders(aside));
    for (const char* name : run_files) {
      const std::string from = file(name);
      if (path_exists(from) && std::rename(from.c_str(), path_from(aside, name).c_str()) != 0)
        return cannot_write(aside);
    }
    notes.push_back("the run that was in this folder is now in " + aside);
    return {};
  }

  std::string path_;
  Json manifest_;
  std::map<std::string, Json> earlier_;
  int lock_ = -1;
  int answers_ = -1;
  std::mutex mutex_;
};

}  // namespace

Result<std::unique_ptr<RunFolder>> RunFolder::open(const std::string& path, const Json& manifest, IfTaken if_taken,
                                                   Notes& notes) {
  auto folder = std::make_unique<LockedFolder>(path, manifest);
  TRY(folder->enter(if_taken, notes));
  return folder;
}

std::vector<std::string> changed_parts(const Json& manifest, const Json& other) {
  std::vector<std::string> parts;
  for (const auto& [part, hash] : manifest["hashes"].members()) {
    if (other["hashes"][part] != hash) parts.push_back(part);
  }
  return parts;
}

std::string next_numbered(const std::string& folder, std::string_view stem) {
  for (int number = 1;; ++number) {
    if (auto path = path_from(folder, cat(stem, '-', number)); !path_exists(path)) return path;
  }
}

}  // namespace martlet::eval
