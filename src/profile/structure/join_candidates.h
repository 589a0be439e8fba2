// The columns that a column may point at, judged by names and samples alone.
#pragma once

#include <cstddef>
#include <cstdint>
#include <set>
#include <string>
#include <unordered_map>
#include <vector>

#include "profile/draft.h"

namespace martlet::profile {

// Why a column may point at another, the best reason first.
enum class Clue : std::uint8_t {
  table_name,   // product_id, for products
  key_name,     // the same name as the other table's key
  longer_name,  // return_product_id
  loose_name,   // type_id for payment_types; a number called `product`
  role,         // manager_id, for employees
  values,       // no name, but values too unusual to agree by chance
};

struct Candidate {
  std::size_t table = 0;
  std::size_t column = 0;
  Clue clue = Clue::table_name;
};

class JoinCandidates {
 public:
  explicit JoinCandidates(const Draft& draft);  // borrows it
  // The best clue first.
  [[nodiscard]] std::vector<Candidate> of(std::size_t table, std::size_t column) const;

 private:
  // Those whose names could give a clue, so that a thousand tables are not compared pair by pair.
  [[nodiscard]] std::set<std::size_t> tables_to_try(std::size_t table, const ColumnName& name) const;
  void add_by_values(std::size_t table, std::size_t column, std::vector<Candidate>& found) const;

  const Draft* draft_;
  std::vector<Columns> targets_;  // by table: its key, then other columns that may be unique
  std::unordered_multimap<std::string, std::size_t> tables_by_key_value_;
  std::unordered_multimap<std::string, std::size_t> tables_by_fringe_;
  std::set<std::size_t> people_;  // tables whose rows may fill a role
};

}  // namespace martlet::profile
