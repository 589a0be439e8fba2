// A model as a player. Each call in a reply takes a turn, and a reply with none is read as text.
#include <deque>

#include "env/episode.h"
#include "env/players.h"

namespace martlet::env {
namespace {

using Role = llm::Message::Role;

class Conversation {
 public:
  Conversation(std::shared_ptr<llm::Model> model, llm::Request request, const std::atomic<bool>* cancel)
      : model_(std::move(model)), request_(std::move(request)), cancel_(cancel) {}

  Result<Move> operator()(const Trajectory& so_far) {
    hear(so_far);
    if (!calls_.empty()) return Move{.action = first_call(), .cost = llm::Cost()};
    llm::Reply reply = TRY(model_->complete(request_, {.cancel = cancel_}));
    calls_.assign(reply.message.calls.begin(), reply.message.calls.end());
    Move move{calls_.empty() ? action_in(reply.message.text) : first_call(), reply.message.text, reply.cost};
    // Providers reject a message with nothing in it.
    if (calls_.empty() && reply.message.text.empty()) reply.message.text = "…";
    request_.messages.push_back(std::move(reply.message));
    return move;
  }

 private:
  [[nodiscard]] Action first_call() const { return action_of(calls_.front().name, calls_.front().arguments); }

  void hear(const Trajectory& so_far) {
    llm::Message message{.text = so_far.steps.empty() ? so_far.prompt : so_far.steps.back().observation};
    if (!calls_.empty()) {
      message.role = Role::tool;
      message.call_id = calls_.front().id;
      message.is_error = so_far.steps.back().invalid;
      calls_.pop_front();
    }
    request_.messages.push_back(std::move(message));
  }

  std::shared_ptr<llm::Model> model_;
  llm::Request request_;
  const std::atomic<bool>* cancel_;
  std::deque<llm::ToolCall> calls_;  // those of the last reply that have no result yet
};

}  // namespace

Method model_method(std::string name, std::shared_ptr<llm::Model> model, const std::atomic<bool>* cancel) {
  return {std::move(name), [model = std::move(model), cancel](const Task& task, std::int64_t seed) -> Player {
            return Conversation(
                model,
                {.system = system_prompt(task.settings()), .tools = tools_of(task), .must_call = true, .seed = seed},
                cancel);
          }};
}

}  // namespace martlet::env
