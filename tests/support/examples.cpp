// Generates each example once for a test program.
#include "support/examples.h"

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "examples/generate.h"
#include "support/engines.h"
#include "support/helpers.h"

namespace martlet::test {

std::string example_mart(const std::string& name, Dialect dialect, std::int64_t seed) {
  static const Scratch scratch;
  const std::string folder = scratch.path(cat(name, '-', name_of(dialect), '-', seed));
  std::string mart = folder + "/mart.yaml";
  if (path_exists(mart)) return mart;
  examples::Options options{.size = example_size, .seed = seed};
  if (dialect != dialects::duckdb) options.server = make_database(dialect, {});
  must(examples::generate(must(examples::find(name)), folder, options));
  // A cold server on a busy machine can outlast the default deadline, and no test should depend on the clock.
  must(write_file(mart, must(read_file(mart)) + "limits: {seconds: 300}\n"));
  return mart;
}

}  // namespace martlet::test
