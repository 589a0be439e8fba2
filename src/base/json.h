// JSON for the edges of the program. Numbers keep their digits, and objects the order of their keys.
#pragma once

#include <concepts>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/result.h"
#include "base/value.h"

namespace martlet {

class Json {
 public:
  enum class Kind : std::uint8_t { null, boolean, number, string, array, object };
  using Member = std::pair<std::string, Json>;
  static constexpr int max_depth = 200;

  Json();
  Json(const Json& other);
  Json(Json&& other) noexcept;
  Json& operator=(const Json& other);
  Json& operator=(Json&& other) noexcept;
  ~Json();

  Json(std::nullptr_t) : Json() {}
  Json(bool truth);
  Json(double number);  // NaN and infinities become strings
  Json(std::integral auto number) : Json(Kind::number, std::to_string(number)) {}
  Json(const char* text);
  Json(std::string_view text);
  Json(std::string text);
  Json(const std::vector<std::string>& texts);
  template <class T>
  Json(const std::optional<T>& maybe) : Json(maybe ? Json(*maybe) : Json()) {}

  static Json array(std::vector<Json> items = {});
  static Json object();
  template <std::size_t count>
  static Json object(Member (&&members)[count]) {  // an initializer list could only be copied from
    return object_taking(members);
  }
  static Json of(const Value& value);
  static Json of(const std::vector<Row>& rows);
  static Result<Json> parse(std::string_view text);

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] bool is(Kind kind) const { return kind_ == kind; }
  [[nodiscard]] bool is_null() const { return kind_ == Kind::null; }
  [[nodiscard]] bool is_true() const { return kind_ == Kind::boolean && text_ == "true"; }
  // A string's content, a number's digits, "true" or "false"; otherwise empty.
  [[nodiscard]] const std::string& text() const { return text_; }
  [[nodiscard]] std::optional<std::int64_t> integer() const;
  [[nodiscard]] std::optional<double> number() const;
  [[nodiscard]] Value value() const;  // a number with a fraction gives a Decimal; arrays and objects, Nested
  [[nodiscard]] const std::vector<Json>& items() const { return items_; }
  [[nodiscard]] const std::vector<Member>& members() const { return members_; }
  [[nodiscard]] bool has(std::string_view key) const;
  const Json& operator[](std::string_view key) const;  // null where there is no such key

  Json& push(Json item);
  Json& set(std::string_view key, Json value);

  // On one line, or indented. Bytes that are not UTF-8 become U+FFFD.
  [[nodiscard]] std::string dump(int indent = 0) const;
  bool operator==(const Json& other) const;

 private:
  friend class JsonReader;
  Json(Kind kind, std::string text);
  static Json object_taking(std::span<Member> members);
  void write(std::string& out, int indent, int depth) const;

  Kind kind_ = Kind::null;
  std::string text_;
  std::vector<Json> items_;
  std::vector<Member> members_;
};

}  // namespace martlet
