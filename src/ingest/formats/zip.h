// The members of a workbook's zip archive, each as a stream, through libzip.
#pragma once

#include <memory>
#include <span>
#include <string>

#include "base/result.h"

struct zip;
struct zip_file;

namespace martlet::ingest {

// It has the archive open for itself, so members may be read on several threads at once.
class ZipMember {
 public:
  // Names are matched without regard to ASCII case.
  static Result<ZipMember> open(const std::string& path, const std::string& name);
  // How many bytes it read: 0 at the end, once the checksum has been found right.
  Result<std::size_t> read(std::span<char> buffer);
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  struct Close {
    void operator()(zip* archive) const;
    void operator()(zip_file* file) const;
  };
  friend Result<bool> has_member(const std::string& path, const std::string& name);
  static Result<std::unique_ptr<zip, Close>> open_archive(const std::string& path);

  std::string path_;
  std::unique_ptr<zip, Close> archive_;
  std::unique_ptr<zip_file, Close> file_;
};

Result<bool> has_member(const std::string& path, const std::string& name);
std::unexpected<Error> damaged_workbook(const std::string& path, std::string_view cause);

}  // namespace martlet::ingest
