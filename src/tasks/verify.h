// Holds a draft against the data. Safe from any thread.
#pragma once

#include <cstddef>
#include <expected>
#include <string>
#include <string_view>

#include "tasks/draft.h"
#include "tools/session.h"

namespace martlet::tasks {

// An answer fits an episode's observation with room to spare.
inline constexpr std::size_t most_answer_rows = 40;
inline constexpr std::size_t most_answer_bytes = 2000;

// Why a draft is no task, as words that follow a count: "12 were tied at a cut".
using Flaw = std::string_view;
template <class T>
using OrFlaw = std::expected<T, Flaw>;

struct Verified {
  eval::Expectation expect;
  std::string solution;  // what the caller would write, if that is not the gold itself
};

class Verifier {
 public:
  Verifier(db::Database& unguarded, tools::Session& session, const policy::Policy& open)
      : unguarded_(unguarded), session_(session), open_(open) {}

  // `solution` is solution_of(draft.query).
  [[nodiscard]] OrFlaw<Verified> verify(const Draft& draft, const std::string& solution,
                                        std::string_view question) const;
  // The caller's rows for any query.
  [[nodiscard]] OrFlaw<ResultSet> probe(const query::BoundQuestion& query) const;

 private:
  [[nodiscard]] OrFlaw<Verified> refusal_of(const std::string& solution) const;
  [[nodiscard]] OrFlaw<void> check_gold(const std::string& gold, const ResultSet& rows, const Draft& draft,
                                        std::string_view question) const;
  [[nodiscard]] OrFlaw<void> check_cut(const query::BoundQuestion& query) const;
  [[nodiscard]] OrFlaw<void> check_cells(const Draft& draft) const;
  [[nodiscard]] OrFlaw<void> check_units(const Draft& draft) const;

  db::Database& unguarded_;
  tools::Session& session_;
  const policy::Policy& open_;
};

}  // namespace martlet::tasks
