// Finds the examples, and reads their example.yaml.
#include "examples/example.h"

#include <array>

#include "base/text.h"
#include "loading/mart.h"
#include "mart/fields.h"
#include "platform/files.h"
#include "platform/installed.h"

namespace martlet::examples {
namespace {

using mart::Node;
using namespace std::string_view_literals;

constexpr std::array example_keys{"example"sv, "summary"sv,   "featured"sv, "size"sv,
                                  "scripts"sv, "spellings"sv, "demo"sv,     "next"sv};
constexpr std::array size_keys{"default"sv, "counts"sv};
constexpr std::array step_keys{"ask"sv, "sql"sv, "role"sv, "tenant"sv, "attrs"sv, "note"sv, "expect"sv};

std::string manifest_in(const std::string& folder) { return folder + "/example.yaml"; }

Result<const Node*> member(const Node& node, std::string_view key) { return mart::required(node, key, "an example"); }

Result<policy::Caller> read_caller(const Node& step) {
  policy::Caller caller;
  if (step["role"].given()) caller.role = TRY(mart::text_of(step["role"]));
  if (step["tenant"].given()) caller.tenant = TRY(mart::text_of(step["tenant"]));
  for (const Node& attribute : TRY(mart::entries(step["attrs"]))) {
    caller.attributes[attribute.key] = TRY(mart::text_of(attribute));
  }
  return caller;
}

Result<std::vector<Step>> read_steps(const Node& list) {
  std::vector<Step> steps;
  for (const Node& node : mart::items(list)) {
    TRY(mart::check_keys(node, step_keys));
    const bool is_sql = node["sql"].given();
    if (is_sql == node["ask"].given()) return bad_input(R"(a step has either "ask" or "sql")", node.place);
    Step step{.kind = is_sql ? Step::Kind::sql : Step::Kind::question};
    step.text = TRY(mart::text_of(node[is_sql ? "sql" : "ask"]));
    step.caller = TRY(read_caller(node));
    step.note = TRY(mart::prose_of(node["note"]));
    step.expect = TRY(mart::prose_of(node["expect"]));
    steps.push_back(std::move(step));
  }
  return steps;
}

Result<Example> read_example(const std::string& folder) {
  const Node root = TRY(loading::parse_yaml(TRY(read_file(manifest_in(folder))), manifest_in(folder)));
  const Node& version = *TRY(member(root, "example"));
  if (version.text != "1") return bad_input("this program reads examples of format 1 alone", version.place);
  TRY(mart::check_keys(root, example_keys));
  const Node& size = *TRY(member(root, "size"));
  TRY(mart::check_keys(size, size_keys));

  Example example{.name = file_name(folder), .folder = folder};
  example.summary = TRY(mart::text_of(*TRY(member(root, "summary"))));
  example.featured = TRY(mart::flag_or(root["featured"], false));
  example.default_size = TRY(mart::integer_or(*TRY(member(size, "default")), 0, 1, max_size));
  example.size_counts = TRY(mart::text_of(*TRY(member(size, "counts"))));
  for (const std::string& script : TRY(mart::texts_of(*TRY(member(root, "scripts"))))) {
    example.scripts.push_back(path_from(folder, script));
  }
  for (const Node& dialect : root["spellings"].children) {
    for (const Node& change : dialect.children) example.spellings.push_back({dialect.key, change.key, change.text});
  }
  example.demo = TRY(read_steps(root["demo"]));
  example.next = TRY(read_steps(root["next"]));
  return example;
}

}  // namespace

std::string shipped_folder() { return is_packaged() ? installed_path("share/martlet/examples") : MARTLET_EXAMPLES; }

Result<std::vector<Example>> list(const std::string& folder) {
  std::vector<Example> examples;
  for (const std::string& path : list_folder(folder).value_or(std::vector<std::string>{})) {
    if (path_exists(manifest_in(path))) examples.push_back(TRY(read_example(path)));
  }
  if (examples.empty()) return bad_input(cat("found no examples in ", folder));
  return examples;
}

Result<Example> find(std::string_view name, const std::string& folder) {
  std::vector<std::string> names;
  for (Example& example : TRY(list(folder))) {
    if (iequals(example.name, name)) return std::move(example);
    names.push_back(example.name);
  }
  return mart::unknown("example", name, {}, names);
}

}  // namespace martlet::examples
