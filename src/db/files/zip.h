// The members of a zip archive, each as a stream. It is as much of the format as workbooks use.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string>

#include "base/result.h"

namespace martlet::db::files {

class ZipMember {
 public:
  virtual ~ZipMember() = default;
  // Appends the next piece. False at the end, once the checksum has been found right.
  virtual Result<bool> read(std::string& out) = 0;
};

class ZipArchive {
 public:
  struct Location {
    std::uint64_t header_offset = 0;
    std::uint64_t packed_size = 0;
    std::uint32_t checksum = 0;
    bool deflated = false;
  };

  static Result<ZipArchive> open(const std::string& path);
  // Names are matched without regard to ASCII case.
  [[nodiscard]] bool has(const std::string& name) const;
  [[nodiscard]] Result<std::unique_ptr<ZipMember>> member(const std::string& name) const;
  [[nodiscard]] const std::string& path() const { return path_; }

 private:
  std::string path_;
  std::map<std::string, Location> members_;
};

std::unexpected<Error> damaged_workbook(const std::string& path, std::string_view cause);

}  // namespace martlet::db::files
