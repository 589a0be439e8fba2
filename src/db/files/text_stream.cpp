#include "db/files/text_stream.h"

#include <iconv.h>
#include <zlib.h>

#include <algorithm>
#include <cerrno>
#include <cstring>

#include "base/text.h"
#include "db/files/options.h"

namespace martlet::db::files {
namespace {

using namespace std::string_view_literals;

constexpr unsigned piece_bytes = 256U << 10;
constexpr std::size_t longest_character = 4;
constexpr std::string_view byte_order_mark = "\uFEFF";

bool is_high(char byte) { return (byte & 0x80) != 0; }

std::size_t ascii_prefix(std::string_view bytes) {
  const char* at = bytes.data();
  const char* const end = at + bytes.size();
  for (std::uint64_t word = 0; end - at >= 8; at += 8) {
    std::memcpy(&word, at, 8);
    if ((word & 0x8080'8080'8080'8080) != 0) break;
  }
  while (at != end && !is_high(*at)) ++at;
  return at - bytes.data();
}

// The size of the character that opens `bytes` with a high byte, or 0 if it is bad or cut short.
std::size_t character_size(std::string_view bytes) {
  const auto lead = static_cast<unsigned char>(bytes.front());
  const std::size_t size = lead >= 0xF0 ? 4 : lead >= 0xE0 ? 3 : 2;
  return bytes.size() >= size && is_utf8(bytes.substr(0, size)) ? size : 0;
}

std::size_t utf8_prefix(std::string_view bytes) {
  std::size_t at = ascii_prefix(bytes);
  while (at < bytes.size()) {
    const std::size_t size = character_size(bytes.substr(at));
    if (size == 0) break;
    at += size + ascii_prefix(bytes.substr(at + size));
  }
  return at;
}

// Western text has its accents singly or in short runs, and does not spell out UTF-8's accents or quotes by chance.
// Gives the size of the part that could be such text.
std::size_t western_prefix(std::string_view bytes) {
  constexpr int longest_run = 4;
  int run = 0;
  for (std::size_t at = 0; at < bytes.size(); ++at) {
    run = is_high(bytes[at]) ? run + 1 : 0;
    const bool utf8_lead = bytes[at] == '\xC3' || bytes.substr(at).starts_with("\xE2\x80");
    if (run > longest_run || (utf8_lead && character_size(bytes.substr(at)) > 0)) return at;
  }
  return bytes.size();
}

std::string_view marked_encoding(std::string_view bytes) {
  if (bytes.starts_with(byte_order_mark)) return "utf-8";
  if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "utf-32le";
  if (bytes.starts_with("\0\0\xFE\xFF"sv)) return "utf-32be";
  if (bytes.starts_with("\xFF\xFE")) return "utf-16le";
  if (bytes.starts_with("\xFE\xFF")) return "utf-16be";
  return {};
}

// With no mark, UTF-16 shows in the zero that goes with each ASCII letter.
std::string_view unmarked_utf16(std::string_view start) {
  std::size_t even = 0;
  std::size_t odd = 0;
  for (std::size_t at = 0; at < start.size(); ++at) (at % 2 == 0 ? even : odd) += start[at] == '\0' ? 1 : 0;
  if (std::max(even, odd) * 4 <= start.size() || std::min(even, odd) * 8 > std::max(even, odd)) return {};
  return odd > even ? "utf-16le" : "utf-16be";
}

bool looks_binary(std::string_view start) {
  const auto controls = std::ranges::count_if(start, [](char byte) { return byte > 0 && byte < '\t'; });
  return start.starts_with("PK\3\4") || start.starts_with("\xD0\xCF\x11\xE0") || start.starts_with("%PDF-") ||
         (start.contains('\0') && controls * 100 > std::ssize(start));
}

}  // namespace

void TextStream::Close::operator()(gzFile_s* file) const { gzclose(file); }
void TextStream::Close::operator()(void* converter) const { iconv_close(converter); }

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
  if (const std::string_view marked = marked_encoding(start); !marked.empty()) encoding_ = marked;
  if (encoding_.empty()) encoding_ = unmarked_utf16(start);
  if (encoding_.empty() && looks_binary(start)) {
    return bad_input("it is not text; save it as CSV, or give it the extension of its real format", {path_});
  }
  if (!encoding_.empty() && encoding_ != "utf-8") convert_from(encoding_);
  return {};
}

// Names are checked when the settings are read.
void TextStream::convert_from(const std::string& encoding) { converter_.reset(iconv_open("UTF-8", encoding.c_str())); }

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
  if (converter_) return convert();
  const std::size_t valid = utf8_prefix(raw_);
  if (encoding_.empty() && ascii_prefix(raw_) < valid) encoding_ = "utf-8";
  text_.append(raw_, 0, valid);
  raw_.erase(0, valid);
  if (raw_.empty() || (!ended_ && raw_.size() < longest_character)) return true;
  if (!encoding_.empty()) return false;
  // All before this was ASCII, which reads the same in both.
  assumed_windows_ = true;
  convert_from("windows-1252");
  return convert();
}

bool TextStream::convert() {
  const std::size_t usable = assumed_windows_ ? western_prefix(raw_) : raw_.size();
  const bool all_usable = usable == raw_.size();
  const std::size_t kept = text_.size();
  std::size_t unread = usable;
  std::size_t room = usable * longest_character;
  text_.resize(kept + room);
  char* from = raw_.data();
  char* to = text_.data() + kept;
  const bool stopped = iconv(converter_.get(), &from, &unread, &to, &room) == static_cast<std::size_t>(-1);
  const bool awaits_more = stopped && errno == EINVAL && !ended_;
  text_.resize(text_.size() - room);
  raw_.erase(0, usable - unread);
  return all_usable && (!stopped || awaits_more);
}

}  // namespace martlet::db::files
