#include "env/protocol.h"

#include <algorithm>

#include "base/build_info.h"
#include "base/text.h"
#include "eval/suites/records.h"

namespace martlet::env {
namespace {

const std::vector<std::string> operations{"reset", "step", "close", "info", "tasks"};

Json reply_of(const Json& request, std::string observation, bool done, const std::optional<Receipt>& receipt = {}) {
  Json reply = Json::object();
  reply.set("episode", request["episode"]).set("observation", std::move(observation));
  reply.set("reward", receipt ? receipt->reward : 0.0).set("done", done);
  reply.set("receipt", receipt ? to_json(*receipt) : Json());
  return reply;
}

std::string episode_in(const Json& request) {
  const Json& name = request["episode"];
  return name.is(Json::Kind::string) || name.is(Json::Kind::number) ? name.text() : "";
}

Action action_in_request(const Json& request) {
  if (request["tool"].is_null() && request["text"].is(Json::Kind::string)) return action_in(request["text"].text());
  return action_of(request["tool"].text(), request["arguments"]);
}

std::string shown(const std::string& text) { return in_quotes(text.substr(0, Protocol::longest_name)); }

}  // namespace

Job Protocol::job_for(Result<Json> request) {
  if (request && !request->is(Json::Kind::object)) request = bad_input("the line is not a JSON object");
  std::string name = request ? episode_in(*request) : "";
  return {name, [this, name, request = std::move(request)]() -> Result<std::string> {
            static const Json nothing;
            const Json& asked = request ? *request : nothing;
            auto reply = request.and_then([&](const Json& object) { return reply_to(object, name); });
            if (!reply && reply.error().kind == ErrorKind::cancelled) return std::unexpected(reply.error());
            if (!reply) {
              const std::string cause = reply.error().describe();
              reply = reply_of(asked, "Error: " + cause, find(name) == nullptr);
              reply->set("error", cause);
            }
            if (asked.has("id")) reply->set("id", asked["id"]);
            return reply->dump() + '\n';
          }};
}

Result<Json> Protocol::reply_to(const Json& request, const std::string& name) {
  const std::string& op = request["op"].text();
  if (op == "info") return info();
  if (op == "tasks") return list_tasks();
  if (!std::ranges::contains(operations, op)) {
    return bad_input(cat("\"op\" must be ", list_of(operations, "or"), op.empty() ? "" : ", not " + shown(op)));
  }
  if (name.empty()) return bad_input(cat(op, " needs an \"episode\", as text or a number"));
  if (name.size() > longest_name) return bad_input(cat("an episode's name can be at most ", longest_name, " bytes"));
  if (op == "reset") return reset(request, name);
  if (op == "step") return step(request, name);
  close(name);
  return reply_of(request, "", true);
}

Result<Json> Protocol::info() {
  return Json::object({{"protocol", protocol_version},
                       {"version", version()},
                       {"max_turns", tasks_.settings().max_turns},
                       {"system", system_prompt(tasks_.settings())},
                       {"tools", to_json(tools_of(*TRY(tasks_.pick(0))))}});
}

Result<Json> Protocol::list_tasks() {
  const TaskSet::Roll roll = TRY(tasks_.roll());
  Json kept = Json::array(), left_out = Json::array();
  for (const std::size_t index : roll.kept) {
    const eval::Case& item = tasks_.cases()[index];
    kept.push(Json::object({{"id", item.id},
                            {"question", item.question},
                            {"split", item.split},
                            {"tags", item.tags},
                            {"difficulty", difficulty_of(item)}}));
  }
  for (const auto& [index, flaw] : roll.left_out) {
    left_out.push(Json::object({{"id", tasks_.cases()[index].id}, {"code", flaw.code}, {"message", flaw.message}}));
  }
  if (notify_ && !roll.left_out.empty()) notify_(left_out_notice(roll));
  Json reply = Json::object();
  reply.set("tasks", std::move(kept)).set("left_out", std::move(left_out));
  return reply;
}

// Even one that fails ends what the name stood for, so that the steps sent after it cannot land in the old episode.
Result<Json> Protocol::reset(const Json& request, const std::string& name) {
  close(name);
  const std::string id = TRY(eval::name_in(request, "task"));
  const auto seed = request["seed"].integer();
  if (!seed && !request["seed"].is_null()) return bad_input("\"seed\" must be a whole number");
  if (id.empty() && !seed) return bad_input(R"(reset needs a "task", or a "seed" to pick one by)");
  Episode episode(TRY(id.empty() ? tasks_.pick(seed.value_or(0)) : tasks_.named(id)));
  Json reply = reply_of(request, TRY(episode.opening()), false);
  reply.set("task", episode.task().item().id).set("turn", 0);
  const std::scoped_lock lock(mutex_);
  if (episodes_.size() >= most_open_episodes) {
    return bad_input(cat(most_open_episodes, " episodes are open already; end or close some"));
  }
  episodes_.emplace(name, std::move(episode));
  return reply;
}

Result<Json> Protocol::step(const Json& request, const std::string& name) {
  Episode* episode = find(name);
  if (episode == nullptr) return bad_input(cat("the episode ", shown(name), " is not open; reset starts one"));
  Turn turn = episode->step(action_in_request(request));
  Json reply = reply_of(request, std::move(turn.observation), turn.receipt.has_value(), turn.receipt);
  reply.set("turn", episode->turns()).set("invalid", turn.invalid);
  if (turn.receipt) close(name);
  return reply;
}

Episode* Protocol::find(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  const auto found = episodes_.find(name);
  return found == episodes_.end() ? nullptr : &found->second;
}

void Protocol::close(const std::string& name) {
  const std::scoped_lock lock(mutex_);
  episodes_.erase(name);
}

}  // namespace martlet::env
