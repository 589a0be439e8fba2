#include "db/files/xml.h"

#include <utf8proc.h>

#include <array>
#include <charconv>
#include <optional>

#include "base/text.h"
#include "db/files/records.h"

namespace martlet::db::files {
namespace {

constexpr std::size_t none = std::string_view::npos;
constexpr std::string_view spaces = " \t\r\n";

std::optional<std::string> character_numbered(std::string_view digits, int base) {
  int point = 0;
  const auto [end, error] = std::from_chars(digits.data(), digits.data() + digits.size(), point, base);
  if (error != std::errc() || end != digits.data() + digits.size() || !utf8proc_codepoint_valid(point)) {
    return std::nullopt;
  }
  std::array<utf8proc_uint8_t, 4> bytes{};
  return std::string(bytes.begin(), bytes.begin() + utf8proc_encode_char(point, bytes.data()));
}

std::optional<std::string> entity_named(std::string_view name) {
  if (name.starts_with("#x")) return character_numbered(name.substr(2), 16);
  if (name.starts_with('#')) return character_numbered(name.substr(1), 10);
  for (const auto& [known, text] : {std::pair("amp", "&"), {"lt", "<"}, {"gt", ">"}, {"quot", "\""}, {"apos", "'"}}) {
    if (name == known) return text;
  }
  return std::nullopt;
}

// Replaces each short code between `opening` and `closing` that `meaning` knows.
template <class Meaning>
std::string decoded(std::string_view text, std::string_view opening, char closing, Meaning meaning) {
  constexpr std::size_t longest_code = 10;
  std::string out;
  for (std::size_t at = text.find(opening); at != none; at = text.find(opening)) {
    out += text.substr(0, at);
    text.remove_prefix(at + opening.size());
    const std::size_t end = text.substr(0, longest_code).find(closing);
    const std::optional<std::string> replacement = end == none ? std::nullopt : meaning(text.substr(0, end));
    out += replacement ? *replacement : opening;
    if (replacement) text.remove_prefix(end + 1);
  }
  return out.append(text);
}

std::string without_entities(std::string_view text) { return decoded(text, "&", ';', entity_named); }

std::string_view local_name(std::string_view name) { return name.substr(name.find(':') + 1); }

// A quoted value may hold ">".
std::size_t tag_end(std::string_view text) {
  char quote = '\0';
  for (std::size_t at = 0; at < text.size(); ++at) {
    if (quote == '\0' && text[at] == '>') return at;
    if (text[at] == quote) {
      quote = '\0';
    } else if (quote == '\0' && (text[at] == '"' || text[at] == '\'')) {
      quote = text[at];
    }
  }
  return none;
}

}  // namespace

Result<XmlReader> XmlReader::open(const ZipArchive& archive, const std::string& member) {
  return XmlReader(TRY(archive.member(member)), archive.path());
}

Result<bool> XmlReader::next() {
  text_.clear();
  opens_ = closes_ = false;
  while (!opens_ && !closes_) {
    if (take_markup()) continue;
    buffer_.erase(0, std::exchange(start_, 0));
    if (buffer_.size() + text_.size() > max_record_bytes) {
      return damaged_workbook(path_, cat("a cell is longer than ", max_record_bytes >> 20, " MB"));
    }
    if (!TRY(member_->read(buffer_))) return false;
  }
  return true;
}

// Takes the text up to the next markup, and that markup. False if the buffer does not hold all of it.
bool XmlReader::take_markup() {
  constexpr std::string_view raw_opening = "<![CDATA[";
  const std::string_view rest = std::string_view(buffer_).substr(start_);
  const std::size_t opening = rest.find('<');
  if (opening == none) return false;
  const std::string_view markup = rest.substr(opening);
  const bool is_raw = markup.starts_with(raw_opening);
  const bool is_tag = !is_raw && !markup.starts_with("<!--");
  const std::size_t end = is_tag ? tag_end(markup) : markup.find(is_raw ? "]]>" : "-->");
  if (end == none) return false;
  start_ += opening + end + (is_tag ? 1 : 3);
  if (opening > 0) text_ += without_entities(rest.substr(0, opening));
  if (is_raw) text_ += markup.substr(raw_opening.size(), end - raw_opening.size());
  if (!is_tag) return true;
  std::string_view tag = markup.substr(1, end - 1);
  opens_ = !tag.starts_with('/');
  closes_ = !opens_ || tag.ends_with('/');
  if (closes_) tag = tag.substr(opens_ ? 0 : 1, tag.size() - 1);
  const std::size_t name_size = std::min(tag.find_first_of(spaces), tag.size());
  name_ = local_name(tag.substr(0, name_size));
  attributes_ = tag.substr(name_size);
  return true;
}

std::string XmlReader::attribute(std::string_view name) const {
  for (std::string_view rest = attributes_;;) {
    const std::size_t opening = rest.find_first_of("\"'");
    const std::size_t closing = opening == none ? none : rest.find(rest[opening], opening + 1);
    if (closing == none) return {};
    if (local_name(trim(rest.substr(0, rest.find('=')))) == name) {
      return without_entities(rest.substr(opening + 1, closing - opening - 1));
    }
    rest.remove_prefix(closing + 1);
  }
}

std::string without_cell_escapes(std::string_view text) {
  return decoded(text, "_x", '_',
                 [](std::string_view code) { return code.size() == 4 ? character_numbered(code, 16) : std::nullopt; });
}

}  // namespace martlet::db::files
