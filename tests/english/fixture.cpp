#include "english/fixture.h"

#include <algorithm>
#include <map>

#include "base/text.h"
#include "dialects/duckdb/dialect.h"
#include "loading/workspace.h"
#include "support/engines.h"
#include "support/helpers.h"
#include "support/naive.h"
#include "support/paths.h"

namespace martlet::test {
namespace {

// By their text, with numbers rounded, so that a decimal and a double that agree sort alike.
void sort_rows(std::vector<Row>& rows) {
  std::ranges::sort(rows, {}, [](const Row& row) {
    std::string key;
    for (const Value& value : row) key += (to_double(value) ? fixed(*to_double(value), 4) : to_text(value)) + '\t';
    return key;
  });
}

}  // namespace

std::shared_ptr<tools::Workspace> open_example(const std::string& name) {
  static std::map<std::string, std::shared_ptr<tools::Workspace>> opened;
  std::shared_ptr<tools::Workspace>& workspace = opened[name];
  if (!workspace) {
    const std::string folder = source_path("tests/english/" + name);
    const std::string source = make_database_from_script(dialects::duckdb, must(read_file(folder + "/data.sql")));
    workspace = must(loading::open_workspace(folder + "/mart.yaml", {.load = {.source = source}}));
  }
  return workspace;
}

std::string difference_from_gold(tools::Workspace& workspace, const tools::Answer& answer, const std::string& gold,
                                 bool ordered) {
  std::vector<Row> expected = must(workspace.unguarded_database().run(gold, {})).rows;
  std::vector<Row> actual = answer.result.rows;
  if (!ordered) {
    sort_rows(expected);
    sort_rows(actual);
  }
  return difference(expected, actual);
}

}  // namespace martlet::test
