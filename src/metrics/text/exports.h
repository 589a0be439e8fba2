// Makes a SELECT into a CTE: fills its items, and turns each into the SQL that reads it from outside.
#pragma once

#include <string>
#include <string_view>

#include "metrics/job.h"

namespace martlet::metrics {

class Exports {
 public:
  // `taken` has the names that will be given to `column`.
  Exports(Job& job, Select select, std::string_view wanted, Namer taken = {});

  void column(Sql& value, const std::string& name);  // under just this name
  void value(Sql& value, std::string_view wanted);   // an expression that comes twice is selected once
  Select finish();                                   // gives a SELECT that reads the CTE, and has no items yet

 private:
  void read(Sql& value, const Select::Item& item) const;

  Job& job_;
  Namer names_;
  Select select_;
  std::string cte_;
};

}  // namespace martlet::metrics
