#include "ingest/formats/text_stream.h"

#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/text.h"
#include "ingest/options.h"

namespace martlet::ingest {
namespace {

constexpr unsigned piece_bytes = 256U << 10;

constexpr std::string_view byte_order_mark = "\uFEFF";

bool is_high(char byte) { return (byte & 0x80) != 0; }

// Western text has its accents singly or in short runs, and does not spell out UTF-8's accents or quotes. Gives the
// size of the part that could be such text, so that another alphabet, or a file of two encodings, is an error.
std::size_t western_prefix(std::string_view bytes) {
  constexpr int longest_run = 4;
  int run = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    run = is_high(bytes[at]) ? run + 1 : 0;
    const std::string_view character = bytes.substr(at, bytes[at] == '\xC3' ? 2 : 3);
    if (run > longest_run || ((bytes[at] == '\xC3' || character.starts_with("\xE2\x80")) && is_utf8(character)))
      return at;
  }
  return bytes.size();
}

bool looks_binary(std::string_view start) {
  const auto controls = std::ranges::count_if(start, [](char byte) { return byte > 0 && byte < '\t'; });
  return start.starts_with("PK\3\4") || start.starts_with("\xD0\xCF\x11\xE0") || start.starts_with("%PDF-") ||
         (start.contains('\0') && controls * 100 > std::ssize(start));
}

}  // namespace

void TextStream::Close::operator()(gzFile_s* file) const { gzclose(file); }

Result<TextStream> TextStream::open(const std::string& path, const std::string& encoding) {
  TextStream stream;
  stream.path_ = path;
  stream.encoding_ = encoding;
  stream.file_.reset(gzopen(path.c_str(), "rbe"));
  if (!stream.file_) return bad_input(cat("cannot read it: ", lower(std::strerror(errno))), {path});
  gzbuffer(stream.file_.get(), piece_bytes / 4);
  TRY(stream.read_piece());
  TRY(stream.choose_encoding());
  TRY(stream.extend(1));
  if (stream.window().starts_with(byte_order_mark)) stream.consume(byte_order_mark.size());
  return stream;
}

FileTraits TextStream::traits() const {
  FileTraits traits{.compressed = gzdirect(file_.get()) == 0};
  if (assumed_windows_) {
    traits.remarks.push_back(cat("it is not UTF-8, so it was read as windows-1252; if letters look wrong, ",
                                 how_to_set("encoding", "NAME")));
  }
  return traits;
}

Status TextStream::read_piece() {
  const std::size_t kept = raw_.size();
  raw_.resize(kept + piece_bytes);
  const int size = gzread(file_.get(), raw_.data() + kept, piece_bytes);
  int code = Z_OK;
  gzerror(file_.get(), &code);
  if (code == Z_ERRNO) return bad_input(cat("cannot read it: ", lower(std::strerror(errno))), {path_});
  if (code != Z_OK) return bad_input("the gzip data is damaged or cut short", {path_});
  raw_.resize(kept + size);
  ended_ = size == 0;
  return {};
}

// A byte order mark outweighs the setting, which may be meant for the folder's other files.
Status TextStream::choose_encoding() {
  const std::string_view start = std::string_view(raw_).substr(0, 4096);
  if (std::string form = unicode_form(start); !form.empty()) encoding_ = std::move(form);
  if (encoding_.empty() && looks_binary(start)) {
    return bad_input("it is not text; save it as CSV, or give it the extension of its real format", {path_});
  }
  if (!encoding_.empty()) decoder_ = Decoder::of(encoding_);  // names are checked when the settings are read
  return {};
}

Status TextStream::extend(std::int64_t line) {
  text_.erase(0, std::exchange(start_, 0));
  if (text_.size() > max_record_bytes) return row_too_long(path_, line);
  // The reader starts a row again each time, so the window doubles for a long one.
  const std::size_t wanted = std::min(2 * text_.size(), max_record_bytes);
  bool decoded = true;
  for (bool first = true; decoded && (first || (!ended_ && text_.size() <= wanted)); first = false) {
    TRY(read_piece());
    decoded = decode();
  }
  if (decoded) return {};
  const std::string_view expected = assumed_windows_ ? "utf-8 or windows-1252" : std::string_view(encoding_);
  return bad_input(
      cat("the text here is not ", expected, "; save the whole file as UTF-8, or ", how_to_set("encoding", "NAME")),
      place_at(path_, line + std::ranges::count(text_, '\n')));
}

bool TextStream::decode() {
  if (!decoder_) {
    // ASCII reads the same in both, so the first character beyond it decides.
    constexpr std::size_t longest_character = 4;
    const auto plain = static_cast<std::size_t>(std::ranges::find_if(raw_, is_high) - raw_.begin());
    text_.append(raw_, 0, plain);
    raw_.erase(0, plain);
    if (raw_.empty() || (!ended_ && raw_.size() < longest_character)) return true;
    std::string first;
    Decoder::of("utf-8")->decode(std::string_view(raw_).substr(0, longest_character), false, first);
    assumed_windows_ = first.empty();
    encoding_ = assumed_windows_ ? "windows-1252" : "utf-8";
    decoder_ = Decoder::of(encoding_);
  }
  const std::size_t usable = assumed_windows_ ? western_prefix(raw_) : raw_.size();
  const bool decoded =
      decoder_->decode(std::string_view(raw_).substr(0, usable), ended_, text_) && usable == raw_.size();
  raw_.clear();
  return decoded;
}

}  // namespace martlet::ingest
