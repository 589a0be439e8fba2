// The respondents that need no other process.
#include "eval/engines/respondent.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <tuple>

#include "base/text.h"
#include "eval/suites/records.h"

namespace martlet::eval {
namespace {

double rounded_ms(double ms) { return std::round(ms * 1000) / 1000; }

class InProcess final : public Respondent {
 public:
  explicit InProcess(std::shared_ptr<tools::Engine> engine) : engine_(std::move(engine)) {}

  Result<Json> ask(const Request& request) override {
    const double started = monotonic_ms();
    const tools::Answer answer = engine_->ask(request.body["question"].text(), request.session);
    Json line = Json::object({{"ms", rounded_ms(monotonic_ms() - started)}});
    line.set("response", tools::to_json(answer));
    return line;
  }

 private:
  std::shared_ptr<tools::Engine> engine_;
};

class Recorded final : public Respondent {
 public:
  using Key = std::tuple<std::string, std::string, int>;  // id, arm, and run or 0

  bool add(Key key, Json line) { return lines_.emplace(std::move(key), std::move(line)).second; }

  Result<Json> ask(const Request& request) override {
    const Json& body = request.body;
    for (const int run : {run_in(body).value_or(0), 0}) {
      const auto found = lines_.find({body["id"].text(), body["arm"].text(), run});
      if (found != lines_.end()) return found->second;
    }
    return fail(ErrorKind::database, "the recorded file has no answer for it");
  }

 private:
  std::map<Key, Json> lines_;
};

Result<Recorded::Key> key_of(const Json& line) {
  const std::string id = TRY(name_in(line, "id")), arm = TRY(name_in(line, "arm"));
  if (id.empty()) return bad_input("the line has no \"id\"");
  if (!line.has("response")) return bad_input("the line has no \"response\"");
  return Recorded::Key(id, arm.empty() ? "recorded" : arm, TRY(run_in(line)));
}

void note_arm(std::vector<Recording::Arm>& arms, const std::string& name, int run) {
  auto arm = std::ranges::find(arms, name, &Recording::Arm::name);
  if (arm == arms.end()) arm = arms.insert(arm, {name});
  arm->runs = std::max(arm->runs, run);
}

}  // namespace

std::unique_ptr<Respondent> in_process(std::shared_ptr<tools::Engine> engine) {
  return std::make_unique<InProcess>(std::move(engine));
}

Result<Recording> read_recording(const std::string& path) {
  const auto recorded = std::make_shared<Recorded>();
  Recording recording{recorded};
  auto records = TRY(read_records(path));
  // A file may count its runs from 0.
  const bool from_zero = std::ranges::any_of(
      records, [](const Record& record) { return record.object && (*record.object)["run"].integer() == 0; });
  for (Record& record : records) {
    auto key = at_place(record.object.and_then(key_of), record.place);
    if (!key) {
      recording.problems.push_back(key.error());
      continue;
    }
    auto& [id, arm, run] = *key;
    if (from_zero && !(*record.object)["run"].is_null()) ++run;
    note_arm(recording.arms, arm, run);
    recording.questions.emplace_back(id, (*record.object)["question"].text());
    if (recorded->add(*key, *std::move(record.object))) continue;
    const std::string cause = cat("a second answer of ", in_quotes(arm), " to ", in_quotes(id), "; the first counts");
    recording.problems.push_back(bad_input(cause, record.place).error());
  }
  if (!recording.arms.empty()) return recording;
  if (recording.problems.empty()) return bad_input("the file has no answers", {path});
  return std::unexpected(recording.problems.front());
}

Json line_from_reply(std::string_view reply, const Json& request, double ms) {
  constexpr std::size_t kept_of_garbage = 2000;
  auto parsed = Json::parse(reply);
  if (parsed && !(*parsed)["id"].is_null() && (*parsed)["id"].text() != request["id"].text()) {
    parsed = Json(cat("a reply to another question, ", (*parsed)["id"].text()));
  }
  Json line;
  if (parsed && parsed->has("response")) {
    line = *std::move(parsed);
  } else {
    line.set("response", parsed ? *std::move(parsed) : Json(reply.substr(0, kept_of_garbage)));
  }
  line.set("ms", rounded_ms(ms));
  return line;
}

}  // namespace martlet::eval
