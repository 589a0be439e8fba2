// Something that a mart is taught: what it does to the file, and to the questions that people have asked.
#pragma once

#include <string>
#include <vector>

#include "base/json.h"
#include "loading/mart.h"
#include "store/store.h"

namespace martlet::teach {

struct Lesson {
  std::string kind;   // one of lesson_kinds
  std::string name;   // the synonym, the segment's or metric's name, or the verified question
  std::string of;     // of a synonym: a metric, table, table.column, table.column=value, segment or dimension
  std::string table;  // of a segment or a metric
  std::string sql;    // its condition, its aggregate, or the verified query
  std::string description;
};
inline const std::vector<std::string> lesson_kinds{"synonym", "segment", "metric", "verified"};

struct Asked {
  std::string question;
  policy::Caller caller;
};
// The latest different questions of the log.
Result<std::vector<Asked>> asked_in(store::Store& store, store::Selection selection);

struct Proposal {
  struct Change {
    std::string question;
    std::string before;  // how it is read, or why it is not answered
    std::string after;
    bool was_answered = false;
    bool is_answered = false;
  };
  std::string version;  // the hash of the file that it was made from
  std::string text;     // the whole new file
  std::string diff;
  std::vector<Change> changes;
  std::size_t checked = 0;  // of the questions, as many as there was time for
};

// Writes nothing. Fails if the new file would not load. No model is asked, and no rows are given.
Result<Proposal> propose(const Lesson& lesson, const std::string& mart_path, const loading::LoadOptions& options,
                         const std::vector<Asked>& asked);
Json to_json(const Proposal& proposal);

}  // namespace martlet::teach
