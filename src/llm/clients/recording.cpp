#include "llm/clients/recording.h"

#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstdlib>
#include <cstring>

#include "base/date.h"
#include "base/text.h"
#include "platform/encoding.h"
#include "platform/files.h"

namespace martlet::llm {
namespace {

using Mode = RecordingOptions::Mode;

constexpr std::int64_t format_version = 1;
constexpr std::size_t max_file_bytes = 512U << 20;

Result<Json> parse_entry(std::string_view text, const Place& place) {
  Json entry = Json::parse(text).value_or(Json());
  const auto version = entry["martlet_recording"].integer();
  if (version > format_version) {
    return bad_input(cat("this recording is in format ", *version, ", and this Martlet reads up to ", format_version),
                     place);
  }
  const bool has_outcome = entry["reply"].is(Json::Kind::object) || entry["error"].is(Json::Kind::object);
  if (version != format_version || !has_outcome) return bad_input("this is damaged, or is not a recording", place);
  return entry;
}

// mkostemp makes the file for its owner alone before a byte is in it, which write_file does not.
Status write_privately(const std::string& path, const std::string& text) {
  TRY(make_folders(folder_of(path)));
  std::string draft = path + ".XXXXXX";
  const int file = mkostemp(draft.data(), O_CLOEXEC);
  if (file < 0) return bad_input(cat("cannot write in ", folder_of(path), ": ", lower(std::strerror(errno))));
  const bool written = write(file, text.data(), text.size()) == std::ssize(text);
  if (close(file) == 0 && written && std::rename(draft.c_str(), path.c_str()) == 0) return {};
  unlink(draft.c_str());
  return bad_input(cat("cannot write ", path, "; the disk may be full"));
}

}  // namespace

Result<std::unique_ptr<Recording>> Recording::open(RecordingOptions options, Key key) {
  const bool chosen = !options.place.empty();
  if (!chosen) options.place = cache_folder() + "/recordings";
  const std::string place = options.place;
  const Mode mode = options.mode;
  std::unique_ptr<Recording> recording(new Recording(std::move(options), std::move(key)));
  const bool is_file = path_exists(place) && !is_folder(place);
  if (mode == Mode::replay) {
    if (!path_exists(place)) return bad_input("there is no recording to replay at " + place);
    if (is_file) TRY(recording->read_lines());
  } else if (mode != Mode::off && chosen) {
    if (is_file) return bad_input(place + " is a file, which can only be replayed; record in a folder");
    TRY(make_folders(place));
    if (access(place.c_str(), W_OK) != 0) return bad_input("cannot write recordings in " + place);
  }
  return recording;
}

Status Recording::read_lines() {
  auto& entries = lines_.emplace();
  int number = 0;
  for (const std::string& line : split(TRY(read_text_file(options_.place, max_file_bytes)), '\n')) {
    ++number;
    if (trim(line).empty()) continue;
    const Json entry = TRY(parse_entry(line, {options_.place, number}));
    entries[entry["hash"].text()] = entry;
  }
  return {};
}

std::string Recording::path_of(const std::string& hash) const { return cat(options_.place, '/', hash, ".json"); }

Result<Json> Recording::entry(const std::string& hash) const {
  if (lines_) return lines_->contains(hash) ? lines_->at(hash) : Json();
  const std::string path = path_of(hash);
  if (!path_exists(path)) return Json();
  return parse_entry(TRY(read_text_file(path, max_file_bytes)), {path});
}

Result<std::optional<Json>> Recording::find(const std::string& hash, const std::string& about) const {
  if (options_.mode == Mode::off || options_.mode == Mode::record) return std::nullopt;
  const Json found = TRY(entry(hash));
  if (!found["reply"].is_null()) return std::optional<Json>(std::in_place, found["reply"]);
  if (options_.mode == Mode::reuse) return std::nullopt;
  if (found.is_null()) {
    return bad_input(cat("cannot replay: ", options_.place, " has no reply to ", key_.removed_from_message(about),
                         " (request ", hash,
                         "); the question, mart, data, flags or Martlet differ from the recorded run"));
  }
  const Json& error = found["error"];
  return fail(error["kind"].text() == "limit" ? ErrorKind::limit : ErrorKind::model, error["message"].text());
}

void Recording::keep(const std::string& hash, const Json& request, const Result<Json>& outcome) {
  if (options_.mode == Mode::off) return;
  Json line = Json::object(
      {{"martlet_recording", format_version}, {"hash", hash}, {"at", now_in("UTC").text()}, {"request", request}});
  if (outcome) {
    line.set("reply", *outcome);
  } else {
    const ErrorKind kind = outcome.error().kind;
    if ((kind != ErrorKind::model && kind != ErrorKind::limit) || entry(hash).value_or(Json()).has("reply")) return;
    line.set("error", Json::object({{"kind", kind == ErrorKind::limit ? "limit" : "model"},
                                    {"message", outcome.error().message}}));
  }
  const Status written = write_privately(path_of(hash), key_.removed_from(std::move(line)).dump() + '\n');
  if (!written && options_.warn && !warned_.exchange(true)) {
    options_.warn("this run is not being recorded: " + written.error().message);
  }
}

}  // namespace martlet::llm
