// Reads requests, and works out each one's caller.
#include "cli/batch.h"

#include "base/text.h"
#include "cli/context.h"
#include "cli/options/following.h"
#include "cli/render/terminal.h"
#include "tools/caller.h"

namespace martlet::cli {
namespace {

constexpr std::size_t most_unsent_bytes = 32U << 10;

Result<Json> object_in(const InputLine& line) {
  if (line.too_long) return bad_input(cat("the line is longer than ", max_input_bytes >> 20, " MB"));
  if (trim(line.text).empty()) return bad_input("the line is empty; each holds one JSON object");
  Json json = TRY(Json::parse(line.text));
  if (!json.is(Json::Kind::object)) return bad_input("the line is not a JSON object");
  return json;
}

// A request sees every change that was made before it was sent, so one look at the files serves those that came
// together.
class Editions {
 public:
  Editions(live::LiveMart& mart, const LineReader& input) : mart_(mart), input_(input) {}

  std::shared_ptr<const live::Edition> current() {
    constexpr double most_ms = 10;
    if (input_.reads() == reads_ && monotonic_ms() - looked_at_ms_ < most_ms) return mart_.latest();
    reads_ = input_.reads();
    looked_at_ms_ = monotonic_ms();
    return mart_.current();
  }

 private:
  live::LiveMart& mart_;
  const LineReader& input_;
  std::size_t reads_ = 0;
  double looked_at_ms_ = 0;
};

Result<Json> reply_to(const Json& line, const Batch& batch, Editions& mart, const policy::Caller& flags) {
  if (line[batch.needs].is_null() && (batch.needs != "question" || line["form"].is_null()))
    return bad_input(cat("the request has no ", in_quotes(batch.needs)));
  Request request{.line = &line};
  request.sql = TRY(text_member(line, "sql"));
  request.question = TRY(text_member(line, "question"));
  const auto edition = mart.current();
  request.assistant = edition->assistant;
  request.session = TRY(edition->workspace->session(TRY(tools::caller_in(line, flags))));
  return batch.reply(request);
}

}  // namespace

Result<std::string> text_member(const Json& line, std::string_view key) {
  if (line[key].is_null() || line[key].is(Json::Kind::string)) return line[key].text();
  return bad_input(cat(in_quotes(key), " must be a string"));
}

Option batch_option() {
  return {.names = "--batch", .help = "Read a JSON request a line from standard input, and reply to each on a line"};
}

Result<Exit> run_batch(const Arguments& arguments, const Batch& batch) {
  const policy::Caller flags = TRY(caller_of(arguments));
  const auto mart = TRY(open_live_mart(arguments, batch.needs != "sql", std::make_shared<live::FailureLog>(tell)));
  LineReader input;
  Editions editions(*mart, input);
  std::string unsent;
  while (const auto line = TRY(input.next())) {
    const auto object = object_in(*line);
    auto reply = object.and_then([&](const Json& json) { return reply_to(json, batch, editions, flags); });
    if (interrupted()) return emit(unsent).transform([] { return Exit::interrupted; });
    if (!reply) reply = with_error(batch.failure, reply.error());
    if (object && object->has("id")) reply->set("id", (*object)["id"]);
    (unsent += reply->dump()) += '\n';
    if (batch.is_quick && input.has_line() && unsent.size() < most_unsent_bytes) continue;
    TRY(emit(unsent));
    unsent.clear();
  }
  return Exit::done;
}

}  // namespace martlet::cli
