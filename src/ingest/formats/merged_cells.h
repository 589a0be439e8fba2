// Gives a merged cell's value to the rows below its first. A figure is not repeated, or it would be counted twice.
#pragma once

#include <map>
#include <span>
#include <string>
#include <vector>

#include "ingest/infer/survey.h"

namespace martlet::ingest {

class MergedCells {
 public:
  MergedCells(const TablePlan& plan, const PartPlan& part) : plan_(plan), part_(part), ahead_(part.traits.merges) {}

  // Takes the part's rows in order. The cells that it sets are good until the next call.
  void fill(std::vector<Cell>& row, std::int64_t line);

 private:
  struct Open {
    std::string text;
    Cell::Origin origin = Cell::Origin::written;
    std::int64_t last_line = 0;
  };

  const TablePlan& plan_;
  const PartPlan& part_;
  std::span<const Merge> ahead_;
  std::map<std::size_t, Open> open_;  // by column
};

}  // namespace martlet::ingest
