// A small mart with a suite and an engine, in a folder that a test may change.
#pragma once

#include "base/text.h"
#include "dialects/sqlite/dialect.h"
#include "support/calls.h"
#include "support/engines.h"
#include "support/paths.h"

namespace martlet::eval {

// other.sqlite is the same, but that one more loan has a fine.
inline test::Scratch library() {
  static const std::string files = test::source_path("tests/eval/library");
  static const std::string script = test::must(read_file(files + "/loans.sql"));
  static const std::string own = test::make_database_from_script(dialects::sqlite, script);
  static const std::string other =
      test::make_database_from_script(dialects::sqlite, script + "UPDATE loans SET fine = 5 WHERE id = 3;\n");
  test::Scratch folder;
  test::run_program({"cp", "-r", files + "/.", folder.path()});
  folder.write("loans.sqlite", test::must(read_file(own)));
  folder.write("other.sqlite", test::must(read_file(other)));
  return folder;
}

}  // namespace martlet::eval
