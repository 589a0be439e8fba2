// From a source to the text of a mart file that loads.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "base/result.h"
#include "db/source.h"
#include "llm/model.h"

namespace martlet::profile {

struct InitOptions {
  std::string source;  // a path from the working folder, or a URL. An update may leave it to the file.
  // Where the file will be kept, which its source's path is made relative to. Empty if that is not known.
  std::string path;
  db::ReadSettings read;
  std::string dbt;    // a dbt project's folder, or its target folder
  std::string ossie;  // an Ossie file
  // A table with more rows has its key and joins checked on this many. Value lists always come from all rows.
  std::int64_t checked_rows = 20'000'000;
  db::OpenOptions open;  // its `notify` also gets the progress of profiling
  const std::atomic<bool>* cancel = nullptr;
  std::shared_ptr<llm::Model> model;  // drafts descriptions and synonyms, if given
};

struct Initialized {
  std::string text;
  std::size_t tables = 0;
  std::size_t joins = 0;
  std::size_t metrics = 0;
  std::vector<std::string> left_out;   // what an import or the source had and the file lacks, each with the reason
  std::vector<std::string> changes;    // what an update did
  std::vector<std::string> secrets;    // variables that must be set, since the file names them in place of passwords
  std::vector<std::string> guesses;    // of a new file: the few that would most change answers
  std::vector<std::string> questions;  // and some to try
};

// Neither writes a file.
Result<Initialized> init(const InitOptions& options);
// Merges what has changed in the source into the file at options.path. Every other line stays as it is.
Result<Initialized> update(const InitOptions& options);

}  // namespace martlet::profile
