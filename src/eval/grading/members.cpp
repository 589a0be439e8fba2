#include "eval/grading/members.h"

#include "base/text.h"
#include "tools/caller.h"

namespace martlet::eval {
namespace {

constexpr int most_runs = 10'000;

Result<std::string> name_of(const Json& value, std::string_view key) {
  if (value.is(Json::Kind::array) || value.is(Json::Kind::object)) {
    return bad_input(cat(in_quotes(key), " must hold text"));
  }
  return std::string(trim(tools::label_of(value)));
}

}  // namespace

Result<std::string> name_in(const Json& object, std::string_view key) { return name_of(object[key], key); }

Result<std::vector<std::string>> names_in(const Json& object, std::string_view key) {
  const Json& member = object[key];
  std::vector<std::string> names;
  if (!member.is(Json::Kind::array)) names.push_back(TRY(name_of(member, key)));
  for (const Json& item : member.items()) names.push_back(TRY(name_of(item, key)));
  std::erase_if(names, [](const std::string& name) { return name.empty(); });
  return names;
}

Result<bool> flag_in(const Json& object, std::string_view key) {
  const std::string word = lower(object[key].text());
  if (word == "true" || word == "yes" || word == "1") return true;
  if (word == "false" || word == "no" || word == "0" || object[key].is_null()) return false;
  return bad_input(cat(in_quotes(key), " must be true or false"));
}

Result<int> run_in(const Json& object) {
  if (object["run"].is_null()) return 0;
  const auto run = parse_double(object["run"].text());
  if (run && *run >= 0 && *run <= most_runs && *run == static_cast<int>(*run)) return static_cast<int>(*run);
  return bad_input(cat("\"run\" must be a whole number up to ", most_runs));
}

Result<std::vector<Row>> rows_in(const Json& list) {
  if (!list.is(Json::Kind::array)) return bad_input("\"rows\" must be a list of rows");
  std::vector<Row> rows;
  for (const Json& item : list.items()) {
    Row& row = rows.emplace_back();
    for (const Json& cell : item.items()) row.push_back(cell.value());
    for (const auto& [name, cell] : item.members()) row.push_back(cell.value());
    if (!item.is(Json::Kind::array) && !item.is(Json::Kind::object)) row.push_back(item.value());
    if (row.size() != rows.front().size()) return bad_input("the rows are not all of one length");
  }
  return rows;
}

}  // namespace martlet::eval
