#include "base/json.h"

#include <algorithm>
#include <cmath>

#include "base/text.h"

namespace martlet {
namespace {

bool needs_escape(char c) { return static_cast<unsigned char>(c) < 0x20 || c == '"' || c == '\\'; }

// Whether any of eight bytes is a control character, a quote, a backslash, or beyond ASCII.
bool has_special(std::uint64_t bytes) {
  using caseless::each_byte;
  const std::uint64_t borrows = (bytes - each_byte * 0x20) | ((bytes ^ (each_byte * '"')) - each_byte) |
                                ((bytes ^ (each_byte * '\\')) - each_byte);
  return ((borrows | bytes) & (each_byte * 0x80)) != 0;
}

bool is_plain(std::string_view text) {
  for (std::size_t at = 0; at + 8 < text.size(); at += 8) {
    if (has_special(caseless::load<std::uint64_t>(&text[at]))) return false;
  }
  constexpr std::uint64_t padding = 0x2020202020000000;  // for the bytes that a short text leaves unset
  return text.empty() || !has_special(caseless::tail(text) | (text.size() < 4 ? padding : 0));
}

void write_string(std::string& out, std::string_view text) {
  if (is_plain(text)) return void(((out += '"') += text) += '"');
  if (!is_utf8(text)) return write_string(out, repair_utf8(text));
  out += '"';
  while (true) {
    const std::size_t plain = std::ranges::find_if(text, needs_escape) - text.begin();
    out.append(text.substr(0, plain));
    if (plain == text.size()) break;
    const char c = text[plain];
    out += '\\';
    if (c == '"' || c == '\\' || c == '\n') {
      out += c == '\n' ? 'n' : c;
    } else {
      out.append("u00").append(hex({&c, 1}));
    }
    text.remove_prefix(plain + 1);
  }
  out += '"';
}

}  // namespace

Json::Json() = default;
Json::Json(const Json&) = default;
Json::Json(Json&&) noexcept = default;
Json& Json::operator=(const Json&) = default;
Json& Json::operator=(Json&&) noexcept = default;
Json::~Json() = default;
bool Json::operator==(const Json&) const = default;

Json::Json(Kind kind, std::string text) : kind_(kind), text_(std::move(text)) {}
Json::Json(bool truth) : Json(Kind::boolean, truth ? "true" : "false") {}
Json::Json(double number) : Json(std::isfinite(number) ? Kind::number : Kind::string, to_text(number)) {}
Json::Json(const char* text) : Json(Kind::string, text) {}
Json::Json(std::string_view text) : Json(Kind::string, std::string(text)) {}
Json::Json(std::string text) : Json(Kind::string, std::move(text)) {}
Json::Json(const std::vector<std::string>& texts) : kind_(Kind::array), items_(texts.begin(), texts.end()) {}

Json Json::array(std::vector<Json> items) {
  Json json(Kind::array, "");
  json.items_ = std::move(items);
  return json;
}

Json Json::object() { return {Kind::object, ""}; }

Json Json::object_taking(std::span<Member> members) {
  Json json = object();
  json.members_.assign(std::make_move_iterator(members.begin()), std::make_move_iterator(members.end()));
  return json;
}

Json Json::of(const Value& value) {
  return std::visit(
      Overloaded{[](Null) { return Json(); }, [](const Decimal& number) { return Json(Kind::number, number.text); },
                 [](Date date) { return Json(date.text()); }, [](const Timestamp& stamp) { return Json(stamp.text()); },
                 [](const Nested& nested) { return parse(nested.json).value_or(Json(nested.json)); },
                 [](const auto& plain) { return Json(plain); }},
      value);
}

Json Json::of(const std::vector<Row>& rows) {
  Json json = array();
  for (const Row& row : rows) {
    Json cells = array();
    for (const Value& value : row) cells.push(of(value));
    json.push(std::move(cells));
  }
  return json;
}

std::optional<std::int64_t> Json::integer() const { return is(Kind::number) ? parse_integer(text_) : std::nullopt; }
std::optional<double> Json::number() const { return is(Kind::number) ? parse_double(text_) : std::nullopt; }

Value Json::value() const {
  switch (kind_) {
    case Kind::null: return Null();
    case Kind::boolean: return is_true();
    case Kind::string: return text_;
    case Kind::array:
    case Kind::object: return Nested{dump()};
    case Kind::number: break;
  }
  if (const auto whole = integer()) return *whole;
  if (auto exact = Decimal::parse(text_)) return *std::move(exact);
  return number().value_or(0);
}

bool Json::has(std::string_view key) const { return std::ranges::contains(members_, key, &Member::first); }

const Json& Json::operator[](std::string_view key) const {
  static const Json missing;
  const auto found = std::ranges::find(members_, key, &Member::first);
  return found == members_.end() ? missing : found->second;
}

Json& Json::push(Json item) {
  kind_ = Kind::array;
  items_.push_back(std::move(item));
  return *this;
}

Json& Json::set(std::string_view key, Json value) {
  kind_ = Kind::object;
  if (const auto found = std::ranges::find(members_, key, &Member::first); found != members_.end()) {
    found->second = std::move(value);
  } else {
    members_.emplace_back(key, std::move(value));
  }
  return *this;
}

std::string Json::dump(int indent) const {
  constexpr std::size_t usual_member_bytes = 128;
  std::string out;
  out.reserve(members_.size() * usual_member_bytes);
  write(out, indent, 0);
  return out;
}

void Json::write(std::string& out, int indent, int depth) const {
  if (is(Kind::string)) return write_string(out, text_);
  if (!is(Kind::array) && !is(Kind::object)) return void(out += is_null() ? std::string_view("null") : text_);
  const auto new_line = [&](int level) {
    if (indent > 0) out.append("\n").append(indent * level, ' ');
  };
  const bool object = is(Kind::object);
  const std::size_t count = object ? members_.size() : items_.size();
  out += object ? '{' : '[';
  for (std::size_t i = 0; i < count; ++i) {
    if (i > 0) out += ',';
    if (i > 0 && indent == 0) out += ' ';
    new_line(depth + 1);
    if (object) {
      write_string(out, members_[i].first);
      (out += ':') += ' ';
    }
    (object ? members_[i].second : items_[i]).write(out, indent, depth + 1);
  }
  if (count > 0) new_line(depth);
  out += object ? '}' : ']';
}

}  // namespace martlet
