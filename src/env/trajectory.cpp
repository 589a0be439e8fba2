#include "env/trajectory.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "base/text.h"
#include "eval/suites/records.h"
#include "platform/files.h"

namespace martlet::env {
namespace {

Json or_null(const std::string& text) { return text.empty() ? Json() : Json(text); }

Json to_json(const Step& step) {
  const Json tokens = Json::object({{"input", step.input_tokens}, {"output", step.output_tokens}});
  return Json::object({{"text", step.text},
                       {"tool", or_null(step.tool)},
                       {"arguments", step.arguments},
                       {"observation", step.observation},
                       {"invalid", step.invalid},
                       {"ms", step.ms},
                       {"model_ms", step.model_ms},
                       {"tokens", step.input_tokens || step.output_tokens ? tokens : Json()},
                       {"usd", step.usd}});
}

// Data frames write 7 as 7.0.
std::optional<std::int64_t> count_in(const Json& json) {
  constexpr double largest = 9e15;
  const auto number = json.number();
  if (json.integer() || !number || !(std::abs(*number) < largest)) return json.integer();
  return std::llround(*number);
}

Step step_in(const Json& json) {
  return {.text = json["text"].text(),
          .tool = json["tool"].text(),
          .arguments = json["arguments"],
          .observation = json["observation"].text(),
          .invalid = json["invalid"].is_true(),
          .ms = json["ms"].number(),
          .model_ms = json["model_ms"].number(),
          .input_tokens = count_in(json["tokens"]["input"]),
          .output_tokens = count_in(json["tokens"]["output"]),
          .usd = json["usd"].number()};
}

Status check_version(const Json& json) {
  if (json["version"].number().value_or(0) <= trajectory_version) return {};
  return bad_input(cat("this has format version ", json["version"].text(), ", and needs a newer Martlet"));
}

Result<Trajectory> trajectory_in(const Json& json) {
  TRY(check_version(json));
  for (const char* key : {"version", "method", "task", "steps", "receipt"}) {
    if (json[key].is_null()) return bad_input(cat("this is no trajectory: it has no ", in_quotes(key)));
  }
  if (!json["steps"].is(Json::Kind::array)) return bad_input("\"steps\" must be a list");
  if (!json["receipt"]["exact_match"].is(Json::Kind::boolean)) {
    return bad_input("the receipt's \"exact_match\" must be true or false");
  }
  Trajectory trajectory{.method = TRY(eval::name_in(json, "method")),
                        .seed = count_in(json["seed"]).value_or(0),
                        .question = json["question"].text(),
                        .difficulty = json["difficulty"].text(),
                        .system = json["system"].text(),
                        .tools = json["tools"],
                        .prompt = json["prompt"].text(),
                        .receipt = json["receipt"],
                        .error = json["error"].text()};
  trajectory.task = TRY(eval::name_in(json, "task"));
  for (const Json& step : json["steps"].items()) trajectory.steps.push_back(step_in(step));
  return trajectory;
}

struct Mean {
  double sum = 0;
  int count = 0;
};
using Series = std::map<double, Mean>;  // by step
using NamedSeries = std::vector<std::pair<std::pair<std::string, std::string>, Series>>;

Status add_points(const Json& json, const std::string& default_method, NamedSeries& all) {
  TRY(check_version(json));
  const auto step = json["step"].number();
  if (!step) return bad_input("a point of a curve needs a \"step\", as a number");
  const std::string method = json["method"].is_null() ? default_method : TRY(eval::name_in(json, "method"));
  for (const auto& [figure, value] : json.members()) {
    const auto number = value.number();
    if (!number || figure == "version" || figure == "step" || figure == "seed" || figure == "method") continue;
    const std::pair name(method, figure);
    auto series = std::ranges::find(all, name, &NamedSeries::value_type::first);
    if (series == all.end()) series = all.insert(all.end(), {name, {}});
    series->second[*step].sum += *number;
    ++series->second[*step].count;
  }
  return {};
}

}  // namespace

Json to_json(const Trajectory& trajectory) {
  Json steps = Json::array();
  for (const Step& step : trajectory.steps) steps.push(to_json(step));
  Json json = Json::object({{"version", trajectory_version},
                            {"method", trajectory.method},
                            {"seed", trajectory.seed},
                            {"task", trajectory.task},
                            {"question", trajectory.question},
                            {"difficulty", or_null(trajectory.difficulty)},
                            {"system", trajectory.system},
                            {"prompt", trajectory.prompt}});
  json.set("tools", trajectory.tools).set("steps", std::move(steps)).set("receipt", trajectory.receipt);
  if (!trajectory.error.empty()) json.set("error", trajectory.error);
  return json;
}

Result<std::vector<Trajectory>> read_trajectories(const std::vector<std::string>& paths) {
  std::vector<Trajectory> all;
  for (const std::string& path : paths) {
    const auto records = TRY(eval::read_records(path));
    if (records.empty()) return bad_input("this holds no trajectory", {path});
    for (const eval::Record& record : records) {
      all.push_back(TRY(eval::at_place(record.object.and_then(trajectory_in), record.place)));
      all.back().place = record.place;
    }
  }
  return all;
}

Result<std::vector<Curve>> read_curves(const std::vector<std::string>& paths) {
  NamedSeries all;
  for (const std::string& path : paths) {
    const auto records = TRY(eval::read_records(path));
    if (records.empty()) return bad_input("this holds no point of a curve", {path});
    for (const eval::Record& record : records) {
      const auto add = [&](const Json& json) { return add_points(json, file_name(path), all); };
      TRY(eval::at_place(record.object.and_then(add), record.place));
    }
  }
  std::vector<Curve> curves;
  for (const auto& [name, series] : all) {
    Curve& curve = curves.emplace_back(name.first, name.second);
    for (const auto& [step, mean] : series) curve.points.emplace_back(step, mean.sum / mean.count);
  }
  return curves;
}

}  // namespace martlet::env
