// Which files of the documents folder are whose.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <vector>

#include "base/result.h"

namespace martlet::retrieval {

inline constexpr std::size_t max_file_bytes = 4U << 20;
// These hold for the shared documents, and for each tenant's.
inline constexpr std::size_t max_shelf_bytes = 32U << 20;
inline constexpr std::size_t max_shelf_files = 5000;
inline constexpr int max_depth = 8;

// With tenants, each folder at the top is one tenant's. Without, everything is shared.
struct Folder {
  std::string path;
  bool has_tenants = false;
};

// What changes when a file does.
struct Stamp {
  std::uint64_t inode = 0;
  std::size_t size = 0;
  std::int64_t changed_ns = 0;  // since 1970

  bool operator==(const Stamp&) const = default;
};

struct File {
  std::string path;
  std::string name;  // within its shelf: "menu/specials.md"
  Stamp stamp;
};

struct Fault {
  std::string path;
  std::string name;  // within its shelf, so that it tells a caller nothing about the server
  std::string cause;
};

// The Markdown files of one owner, by name. No link is followed, as one could lead to another owner's.
struct Shelf {
  std::vector<File> files;
  std::vector<Fault> faults;  // what was left out
};

Shelf shared_shelf(const Folder& folder);
// Empty unless `tenant` is the exact name of a folder at the top.
Shelf tenant_shelf(const Folder& folder, const std::string& tenant);
std::vector<std::string> tenants_in(const Folder& folder);

// Why a file could not be read, without its path.
std::string cause_of(const Error& error);
// Every file and folder that a search would leave out, whoever asked. It reads each file.
std::vector<Fault> faults_in(const Folder& folder);

}  // namespace martlet::retrieval
