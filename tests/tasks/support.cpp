#include "tasks/support.h"

#include <gtest/gtest.h>

#include <algorithm>

#include "base/text.h"
#include "english/reader.h"
#include "eval/grading/grader.h"
#include "loading/workspace.h"
#include "support/examples.h"
#include "support/helpers.h"
#include "tasks/verify.h"
#include "tools/read_form.h"

namespace martlet::tasks {
namespace {

using test::must;

std::vector<Row> gold_rows(const Task& task, tools::Workspace& workspace) {
  const auto session = must(workspace.session(task.item.caller));
  const eval::Gold gold = eval::run_gold(task.item, workspace.unguarded_database(), *session);
  if (!gold.errors.empty()) throw std::runtime_error(gold.errors.front().describe());
  return gold.alternatives.front().result.rows;
}

bool same_rows(const Task& task, const std::vector<Row>& gold, const std::vector<Row>& rows) {
  return eval::compare_rows(gold, rows, std::get<eval::ExpectAnswer>(task.item.expect).rules).same();
}

void expect_sound_gold(const Task& task, tools::Workspace& workspace) {
  const std::vector<Row> rows = gold_rows(task, workspace);
  ASSERT_FALSE(rows.empty());
  EXPECT_LE(rows.size(), most_answer_rows);
  for (const Row& row : rows) EXPECT_TRUE(std::ranges::none_of(row, is_null));
  EXPECT_TRUE(std::ranges::any_of(rows, [](const Row& row) { return to_double(row.back()) != 0.0; }));

  const auto session = must(workspace.session(task.item.caller));
  const auto outcome = session->query(*gold_in(task), {.question = task.item.question, .strict = true});
  ASSERT_TRUE(outcome.succeeded()) << tools::to_json(outcome, *gold_in(task)).dump();
  EXPECT_TRUE(same_rows(task, rows, outcome.result.rows));

  const auto question = tools::read_form(*session, task.form, tools::Asker::form);
  ASSERT_TRUE(question) << question.error().message;
  const tools::Answer answer = tools::answer_question(*session, *question, tools::Asker::form);
  EXPECT_TRUE(same_rows(task, rows, answer.result.rows)) << answer.message;
}

}  // namespace

std::shared_ptr<tools::Workspace> open_example(const std::string& name) {
  static std::map<std::string, std::shared_ptr<tools::Workspace>> opened;
  if (!opened.contains(name)) opened[name] = must(loading::open_workspace(test::example_mart(name)));
  return opened[name];
}

Tasks tasks_of(tools::Workspace& workspace, const Options& options) { return must(generate(workspace, options)).tasks; }

const std::string* gold_in(const Task& task) {
  const auto* answer = std::get_if<eval::ExpectAnswer>(&task.item.expect);
  return answer == nullptr ? nullptr : &answer->sql.front();
}

std::set<std::string> tags_in(const Tasks& tasks) {
  std::set<std::string> tags;
  for (const Task& task : tasks) tags.insert_range(task.item.tags);
  return tags;
}

void expect_sound(const Tasks& tasks, tools::Workspace& workspace) {
  std::set<std::string> seen;
  for (const Task& task : tasks) {
    const Json line = to_json(task);
    SCOPED_TRACE(line.dump());
    EXPECT_EQ(eval::to_json(must(eval::case_from(line))), eval::to_json(task.item));
    EXPECT_TRUE(seen.insert(task.item.id).second);
    EXPECT_TRUE(seen.insert(task.item.question).second);
    for (const std::string_view slip : {"  ", " ?", " .", " ,", "{", "<", "|"}) {
      EXPECT_FALSE(task.item.question.contains(slip));
    }
    if (gold_in(task) == nullptr) continue;
    EXPECT_TRUE(seen.insert(*gold_in(task)).second);
    expect_sound_gold(task, workspace);
  }
}

std::size_t expect_rules_agree(const Tasks& tasks, tools::Workspace& workspace) {
  const auto engine = english::make_engine();
  std::size_t agreed = 0;
  for (const Task& task : tasks) {
    const tools::Answer answer = engine->ask(task.item.question, must(workspace.session(task.item.caller)));
    if (answer.outcome != tools::Outcome::answered) continue;
    SCOPED_TRACE(cat(to_json(task).dump(), '\n', answer.sql));
    if (gold_in(task) == nullptr) {
      ADD_FAILURE() << "the rules answer it";
      continue;
    }
    // The rules read "the highest price of products" as a ranking, and so name the product too.
    if (std::ranges::contains(task.item.tags, "shape:statistic") && answer.result.columns.size() == 2) continue;
    EXPECT_TRUE(same_rows(task, gold_rows(task, workspace), answer.result.rows));
    ++agreed;
  }
  return agreed;
}

}  // namespace martlet::tasks
