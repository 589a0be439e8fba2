#include "eval/engines/arms.h"

#include <algorithm>
#include <map>
#include <set>
#include <utility>

#include "base/text.h"
#include "eval/marts.h"
#include "language/inflection.h"
#include "platform/files.h"

namespace martlet::eval {
namespace {

using language::counted;
using Names = std::vector<std::string>;

constexpr std::string_view recorded_prefix = "recorded:", program_prefix = "cmd:";

struct Engine {
  std::string label;  // the user's, if any
  std::string spec;
};

Engine engine_named(const std::string& text) {
  const auto mark = text.find_first_of("=:");
  if (mark == std::string::npos || text[mark] != '=') return {"", text};
  return {text.substr(0, mark), text.substr(mark + 1)};
}

std::string name_from(Names parts, const std::string& fallback) {
  std::erase(parts, "");
  return parts.empty() ? fallback : join(parts, "/");
}

void note_misfits(const Recording& recording, const Suite& suite, Names& notes) {
  for (const Error& problem : recording.problems) notes.push_back(problem.describe());
  std::map<std::string_view, std::string_view> questions;
  for (const Case& item : suite.cases) questions.emplace(item.id, item.question);
  std::set<std::string_view> strangers, reworded;
  for (const auto& [id, question] : recording.questions) {
    const auto found = questions.find(id);
    if (found == questions.end()) strangers.insert(id);
    if (found != questions.end() && !question.empty() && question != found->second) reworded.insert(id);
  }
  const auto note = [&](const std::set<std::string_view>& ids, std::string_view what) {
    if (!ids.empty()) notes.push_back(cat(what, counted(std::ssize(ids), "id"), ", such as ", in_quotes(*ids.begin())));
  };
  note(strangers, "recorded answers with no case in the suite are not scored: ");
  note(reworded, "recorded answers were given to questions in other words than the suite's: ");
}

Result<std::vector<Arm>> recorded_arms(const Engine& engine, const ArmOptions& options, const Suite& suite,
                                       Names& notes) {
  const std::string path = engine.spec.substr(recorded_prefix.size());
  if (path.empty()) return bad_input("recorded: needs a file after it");
  const Recording recording = TRY(read_recording(path));
  note_misfits(recording, suite, notes);
  const std::string hash = TRY(hash_of_file(path));
  Names known;
  for (const auto& arm : recording.arms) known.push_back(arm.name);
  std::vector<Arm> arms;
  for (const std::string& name : options.arms.empty() ? known : options.arms) {
    const auto found = std::ranges::find(recording.arms, name, &Recording::Arm::name);
    if (found == recording.arms.end()) {
      return bad_input(cat("it has no arm ", in_quotes(name), ", only ", list_of(known, "and")), {path});
    }
    arms.push_back({.name = name_from({engine.label, known.size() > 1 ? name : ""}, name),
                    .recorded_as = name,
                    .engine = engine.spec,
                    .answers_hash = hash,
                    .runs = options.runs.value_or(std::max(found->runs, 1)),
                    .respondent = recording.respondent});
  }
  return arms;
}

Result<tools::Level> level_in_arms(const std::string& name) {
  if (const auto level = tools::level_named(name)) return *level;
  return bad_input(cat("--arms takes ", list_of(tools::level_names, "and"), ", not ", in_quotes(name)));
}

std::string mode_of(const std::string& spec) { return spec.substr(0, spec.find(':')); }

bool can_use_model(const std::string& spec) {
  const std::string mode = mode_of(spec);
  return mode == "agent" || mode == "auto" || mode == "one-shot" || mode == "form";
}

// Beside a program or a URL, a model's name may be meant for that alone.
Names own_models(const ArmOptions& options) {
  if (!options.own.make) return {};
  if (options.models.empty()) return options.own.usual_model.empty() ? Names() : Names{options.own.usual_model};
  const bool has_others = std::ranges::any_of(options.engines, [](const std::string& text) {
    const std::string spec = engine_named(text).spec;
    return spec != "rules" && !can_use_model(spec);
  });
  Names models = options.models;
  std::erase_if(models, [&](const std::string& name) {
    return has_others && !name.starts_with("openai:") && !name.starts_with("anthropic:");
  });
  return models;
}

// From "agent", "one-shot:bare" or "agent:values:unchecked": one for each level that it is to be tried at.
Result<std::vector<OwnEngine>> own_engines(const std::string& spec, const ArmOptions& options) {
  OwnEngine engine{mode_of(spec), "", options.own.level, options.own.meaning_checks};
  Names levels = options.arms, words = split(spec, ':');
  for (const std::string& word : std::span(words).subspan(1)) {
    if (word == "unchecked") {
      engine.meaning_checks = false;
    } else if (tools::level_named(word)) {
      levels = {word};
    } else {
      return bad_input(cat(engine.mode, " takes :bare, :values, :full and :unchecked, not ", in_quotes(':' + word)));
    }
  }
  std::vector<OwnEngine> engines(std::max<std::size_t>(levels.size(), 1), engine);
  for (std::size_t at = 0; at < levels.size(); ++at) engines[at].level = TRY(level_in_arms(levels[at]));
  return engines;
}

// A name tells all that sets an arm apart, so that arms of separate runs can be compared by name.
Result<std::vector<Arm>> own_arms(const Engine& engine, const ArmOptions& options) {
  const Names models = own_models(options);
  if (models.empty()) {
    return bad_input(cat("the ", engine.spec, " engine needs a model; name one with --model, or use --engine rules"));
  }
  std::vector<Arm> arms;
  auto engines = TRY(own_engines(engine.spec, options));
  for (const std::string& model : models) {
    for (OwnEngine& own : engines) {
      own.model = model;
      const std::string& level = tools::level_names[std::to_underlying(own.level)];
      const bool is_labelled = !engine.label.empty();
      const bool tells_level =
          engines.size() > 1 || (!is_labelled && (own.mode == "one-shot" || own.level != tools::Level::full));
      Arm& arm = arms.emplace_back(Arm{.engine = own.mode, .model = model, .runs = options.runs.value_or(1)});
      arm.name = name_from({is_labelled ? engine.label : own.mode, models.size() > 1 ? model : "",
                            tells_level ? level : "", own.meaning_checks || is_labelled ? "" : "unchecked"},
                           "");
      arm.respondent = TRY(options.own.make(own));
      arm.settings = options.own.settings;
      arm.settings.set("level", level).set("meaning_checks", own.meaning_checks);
    }
  }
  return arms;
}

// Its name is that of its kind.
Result<Arm> live_arm(const std::string& spec, const ArmOptions& options) {
  if (spec == "rules" || spec == "auto") {
    if (!options.models.empty() && options.engines.size() == 1) {
      return bad_input("the rules use no model; --model goes with agent, auto, form, one-shot, a program or a URL");
    }
    return Arm{.name = spec, .engine = spec, .respondent = in_process(options.rules)};
  }
  Arm arm{.engine = spec, .level = tools::Level::full};
  if (spec.starts_with(program_prefix) && !trim(spec.substr(program_prefix.size())).empty()) {
    arm.name = "cmd";
    arm.respondent = program(spec.substr(program_prefix.size()), options.patience);
  } else if (spec.starts_with("http://") || spec.starts_with("https://")) {
    arm.name = "url";
    arm.engine = db::without_secrets(spec.substr(0, spec.find('?')));
    arm.respondent = web_service(spec, options.patience);
  } else {
    return bad_input(
        cat("--engine takes rules, agent, auto, form, one-shot, recorded:FILE, cmd:PROGRAM or an http(s) URL, not ",
            in_quotes(db::without_secrets(spec))));
  }
  return arm;
}

Result<std::vector<Arm>> live_arms(const Engine& engine, const ArmOptions& options) {
  if (can_use_model(engine.spec) && (engine.spec != "auto" || !own_models(options).empty()))
    return own_arms(engine, options);
  Arm base = TRY(live_arm(engine.spec, options));
  base.runs = options.runs.value_or(1);
  const std::string label = engine.label.empty() && options.engines.size() > 1 ? base.name : engine.label;
  std::vector<Arm> arms;
  for (const std::string& model : options.models.empty() || !base.level ? Names{""} : options.models) {
    for (const std::string& level : options.arms.empty() ? Names{""} : options.arms) {
      const tools::Level named = level.empty() ? tools::Level::full : TRY(level_in_arms(level));
      Arm& arm = arms.emplace_back(base);
      arm.name = name_from({label, options.models.size() > 1 ? model : "", level}, model.empty() ? base.name : model);
      arm.model = model;
      if (arm.level) arm.level = named;
    }
  }
  return arms;
}

}  // namespace

Result<std::vector<Arm>> make_arms(const ArmOptions& options, const Suite& suite, Names& notes) {
  std::vector<Arm> arms;
  for (const std::string& text : options.engines) {
    const Engine engine = engine_named(text);
    for (Arm& arm : TRY(engine.spec.starts_with(recorded_prefix) ? recorded_arms(engine, options, suite, notes)
                                                                 : live_arms(engine, options))) {
      if (std::ranges::contains(arms, arm.name, &Arm::name)) {
        return bad_input(
            cat("two arms would be called ", in_quotes(arm.name), "; name each, as in --engine NAME=rules"));
      }
      arms.push_back(std::move(arm));
    }
  }
  return arms;
}

Json to_json(const Arm& arm) {
  Json json = Json::object({{"name", arm.name}, {"engine", arm.engine}, {"runs", arm.runs}});
  if (!arm.model.empty()) json.set("model", arm.model);
  if (arm.level) json.set("level", tools::level_names[std::to_underlying(*arm.level)]);
  if (!arm.settings.is_null()) json.set("settings", arm.settings);
  if (!arm.answers_hash.empty()) json.set("answers_sha256", arm.answers_hash);
  return json;
}

}  // namespace martlet::eval
