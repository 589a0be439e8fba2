// The tags of a workbook's XML, one at a time, through Expat. Prefixes are dropped from names, and a document that
// declares a DTD is refused, so no entity is ever defined or fetched.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "base/result.h"

namespace martlet::ingest {

class XmlReader {
 public:
  static Result<XmlReader> open(const std::string& archive, const std::string& member);
  XmlReader(XmlReader&&) noexcept;
  ~XmlReader();

  // Moves to the next tag: <c/> counts as <c> and then </c>. False at the end.
  Result<bool> next();
  [[nodiscard]] bool opens(std::string_view name) const;
  [[nodiscard]] bool closes(std::string_view name) const;
  [[nodiscard]] std::string attribute(std::string_view name) const;  // empty if it has none
  // What stands between the tag before and this one, which closes it.
  [[nodiscard]] std::string text() const;

 private:
  struct State;
  explicit XmlReader(std::unique_ptr<State> state);
  std::unique_ptr<State> state_;
};

// Spreadsheets write a character that XML cannot hold as _x000D_.
std::string without_cell_escapes(std::string_view text);

}  // namespace martlet::ingest
