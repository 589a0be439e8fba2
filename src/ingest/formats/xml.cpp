#include "ingest/formats/xml.h"

#include <expat.h>

#include <boost/locale/encoding_utf.hpp>
#include <charconv>
#include <span>
#include <vector>

#include "base/text.h"
#include "ingest/formats/records.h"
#include "ingest/formats/zip.h"

namespace martlet::ingest {
namespace {

constexpr int xml_piece_bytes = 64 << 10;

std::string_view without_prefix(std::string_view name) { return name.substr(name.rfind(':') + 1); }

}  // namespace

// Expat is given a piece of the member, and the tags that it finds there wait in `tags`.
struct XmlReader::State {
  struct Tag {
    bool opens = false;
    std::string name;
    std::string content;  // a closing tag's text; or an opening tag's attributes, each name and value ended by a NUL
  };

  ZipMember member;
  std::unique_ptr<XML_ParserStruct, void (*)(XML_Parser)> parser{XML_ParserCreate(nullptr), XML_ParserFree};
  std::vector<Tag> tags{1};  // the first `filled` are in use; the rest keep their memory
  std::size_t filled = 0;
  std::size_t current = 0;
  std::string text;
  std::size_t bytes_since_tag = 0;
  bool ended = false;

  Tag& add(bool opens, const char* name) {
    if (filled == tags.size()) tags.emplace_back();
    Tag& tag = tags[filled++];
    tag.opens = opens;
    tag.name = without_prefix(name);
    tag.content = opens ? std::string_view() : text;
    text.clear();
    bytes_since_tag = 0;
    return tag;
  }

  void listen() {
    XML_SetUserData(parser.get(), this);
    XML_SetElementHandler(
        parser.get(),
        [](void* state, const char* name, const char** attributes) {
          std::string& content = static_cast<State*>(state)->add(true, name).content;
          for (; *attributes != nullptr; attributes += 2) {
            (content += without_prefix(attributes[0])) += '\0';
            (content += attributes[1]) += '\0';
          }
        },
        [](void* state, const char* name) { static_cast<State*>(state)->add(false, name); });
    XML_SetCharacterDataHandler(parser.get(), [](void* state, const char* piece, int size) {
      static_cast<State*>(state)->text.append(piece, size);
    });
    XML_SetStartDoctypeDeclHandler(parser.get(), [](void* state, const char*, const char*, const char*, int) {
      XML_StopParser(static_cast<State*>(state)->parser.get(), XML_FALSE);
    });
  }

  Status parse_piece() {
    auto* buffer = static_cast<char*>(XML_GetBuffer(parser.get(), xml_piece_bytes));
    if (buffer == nullptr || bytes_since_tag > max_record_bytes)
      return damaged_workbook(member.path(), cat("it has over ", max_record_bytes >> 20, " MB between two tags"));
    const std::size_t size = TRY(member.read({buffer, xml_piece_bytes}));
    bytes_since_tag += size;
    ended = size == 0;
    if (XML_ParseBuffer(parser.get(), static_cast<int>(size), ended ? 1 : 0) == XML_STATUS_OK) return {};
    const XML_Error code = XML_GetErrorCode(parser.get());
    return damaged_workbook(member.path(), code == XML_ERROR_ABORTED ? "its XML declares a DTD"
                                           : ended                   ? "its XML is cut short"
                                                                     : cat("in its XML: ", XML_ErrorString(code)));
  }
};

XmlReader::XmlReader(std::unique_ptr<State> state) : state_(std::move(state)) { state_->listen(); }
XmlReader::XmlReader(XmlReader&&) noexcept = default;
XmlReader::~XmlReader() = default;

Result<XmlReader> XmlReader::open(const std::string& archive, const std::string& member) {
  return XmlReader(std::make_unique<State>(TRY(ZipMember::open(archive, member))));
}

Result<bool> XmlReader::next() {
  State& state = *state_;
  if (++state.current < state.filled) return true;
  state.current = state.filled = 0;
  while (state.filled == 0 && !state.ended) TRY(state.parse_piece());
  return state.filled > 0;
}

bool XmlReader::opens(std::string_view name) const {
  return state_->tags[state_->current].opens && state_->tags[state_->current].name == name;
}

bool XmlReader::closes(std::string_view name) const {
  return !state_->tags[state_->current].opens && state_->tags[state_->current].name == name;
}

std::string XmlReader::attribute(std::string_view name) const {
  const std::string& all = state_->tags[state_->current].content;
  for (std::size_t at = 0; state_->tags[state_->current].opens && at < all.size();) {
    const std::string_view key = &all[at];
    const std::string_view value = &all[at + key.size() + 1];
    if (key == name) return std::string(value);
    at += key.size() + value.size() + 2;
  }
  return "";
}

std::string XmlReader::text() const {
  return state_->tags[state_->current].opens ? "" : state_->tags[state_->current].content;
}

std::string without_cell_escapes(std::string_view text) {
  constexpr std::size_t escape_size = 7;
  if (!text.contains("_x")) return std::string(text);
  std::string out;
  std::u16string units;
  while (!text.empty()) {
    std::uint16_t unit = 0;
    const bool escaped = text.starts_with("_x") && text.size() >= escape_size && text[escape_size - 1] == '_' &&
                         std::from_chars(text.data() + 2, text.data() + 6, unit, 16).ptr == text.data() + 6;
    escaped ? units.push_back(unit)
            : void((out += boost::locale::conv::utf_to_utf<char>(std::exchange(units, {}))) += text[0]);
    text.remove_prefix(escaped ? escape_size : 1);
  }
  return out + boost::locale::conv::utf_to_utf<char>(units);
}

}  // namespace martlet::ingest
