// web/report/rollout_data.js describes what is handed to the page.
#include "env/report.h"

#include <unordered_map>

#include "base/build_info.h"
#include "base/text.h"
#include "env/scores.h"
#include "eval/data.h"
#include "eval/reports/page.h"

namespace martlet::env {
namespace {

constexpr std::size_t longest_text = 20'000;

// Episodes repeat the same descriptions of tables, so each text is stored once, and named by its number.
class Texts {
 public:
  std::size_t number_of(const std::string& text) {
    const auto [entry, is_new] = numbers_.try_emplace(shortened(text, longest_text), numbers_.size());
    if (is_new) list_.push(entry->first);
    return entry->second;
  }
  [[nodiscard]] const Json& list() const { return list_; }

 private:
  std::unordered_map<std::string, std::size_t> numbers_;
  Json list_ = Json::array();
};

// Values go as text, since a browser would round a long number.
std::string text_of(const Json& value) { return value.is(Json::Kind::string) ? value.text() : value.dump(); }

std::string arguments_text(const Json& arguments) {
  if (arguments.members().size() == 1) return text_of(arguments.members().front().second);
  return arguments.is_null() || arguments == Json::object() ? "" : text_of(arguments);
}

Json to_json(const Step& step, Texts& texts) {
  return Json::object({{"text", texts.number_of(step.text)},
                       {"tool", step.tool},
                       {"given", texts.number_of(arguments_text(step.arguments))},
                       {"observation", texts.number_of(step.observation)},
                       {"invalid", step.invalid},
                       {"ms", step.ms},
                       {"modelMs", step.model_ms},
                       {"input", step.input_tokens},
                       {"output", step.output_tokens},
                       {"usd", step.usd}});
}

Json to_json(const Trajectory& trajectory, Texts& texts) {
  Json steps = Json::array();
  for (const Step& step : trajectory.steps) steps.push(to_json(step, texts));
  std::vector<std::string> receipt;
  for (const auto& [name, value] : trajectory.receipt.members()) {
    if (!value.is_null()) receipt.push_back(cat(one_line(name), '\t', one_line(text_of(value))));
  }
  Json json = Json::object({{"method", trajectory.method},
                            {"seed", cat(trajectory.seed)},
                            {"task", trajectory.task},
                            {"question", texts.number_of(trajectory.question)},
                            {"difficulty", trajectory.difficulty},
                            {"prompt", texts.number_of(trajectory.prompt)},
                            {"passed", trajectory.exact_match()},
                            {"verdict", trajectory.receipt["verdict"].text()},
                            {"error", texts.number_of(trajectory.error)},
                            {"receipt", texts.number_of(join(receipt, "\n"))}});
  json.set("steps", std::move(steps));
  return json;
}

Json to_json(const Curve& curve) {
  Json points = Json::array();
  for (const auto& [step, value] : curve.points) points.push(Json::array({step, value}));
  return Json::object({{"method", curve.method}, {"figure", curve.figure}, {"points", points}});
}

}  // namespace

std::string report_html(const std::vector<Trajectory>& trajectories, const std::vector<Curve>& curves) {
  Texts texts;
  std::vector<Score> scores;
  std::vector<std::string> episodes;
  for (const Trajectory& trajectory : trajectories) {
    scores.push_back(score_of(trajectory));
    episodes.push_back(to_json(trajectory, texts).dump());
  }
  Json curve_list = Json::array();
  for (const Curve& curve : curves) curve_list.push(to_json(curve));
  const std::string json = cat(R"({"martlet": ")", version(), R"(", "methods": )", to_json(figures_of(scores)).dump(),
                               ",\n\"curves\": ", curve_list.dump(), ",\n\"texts\": ", texts.list().dump(),
                               ",\n\"episodes\": [", join(episodes, ",\n"), "]}");
  namespace data = eval::data;
  return eval::page_html({.title = "Martlet rollouts",
                          .modules = {data::rollout_data_js(), data::line_chart_js(), data::rollout_figures_js(),
                                      data::rollout_episodes_js(), data::rollout_main_js()},
                          .style = data::rollouts_css()},
                         json);
}

}  // namespace martlet::env
