// The tags of a workbook's XML, one at a time. Prefixes are dropped from names, and no entity is ever defined or
// fetched.
#pragma once

#include <memory>
#include <string>
#include <string_view>

#include "db/files/zip.h"

namespace martlet::db::files {

class XmlReader {
 public:
  static Result<XmlReader> open(const ZipArchive& archive, const std::string& member);

  // Moves to the next tag. False at the end.
  Result<bool> next();
  // A tag such as <c/> does both.
  [[nodiscard]] bool opens(std::string_view name) const { return opens_ && name_ == name; }
  [[nodiscard]] bool closes(std::string_view name) const { return closes_ && name_ == name; }
  [[nodiscard]] std::string attribute(std::string_view name) const;  // empty if it has none
  // What stands between the tag before and this one, which closes it.
  [[nodiscard]] std::string text() const { return opens_ ? std::string() : text_; }

 private:
  XmlReader(std::unique_ptr<ZipMember> member, std::string path) : member_(std::move(member)), path_(std::move(path)) {}
  bool take_markup();

  std::unique_ptr<ZipMember> member_;
  std::string path_;
  std::string buffer_;
  std::size_t start_ = 0;
  std::string text_;
  std::string_view name_;
  std::string_view attributes_;
  bool opens_ = false;
  bool closes_ = false;
};

// Spreadsheets write a character that XML cannot hold as _x000D_.
std::string without_cell_escapes(std::string_view text);

}  // namespace martlet::db::files
