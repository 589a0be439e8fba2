// martlet mcp
#include "cli/context.h"
#include "cli/options/assistant_options.h"
#include "cli/options/following.h"
#include "cli/options/model_options.h"
#include "cli/options/store_options.h"
#include "cli/render/terminal.h"
#include "mcp/audit.h"
#include "mcp/stream.h"

namespace martlet::cli {
namespace {

Result<Exit> run_mcp(const Arguments& arguments) {
  const policy::Caller caller = TRY(caller_of(arguments));
  const auto failures = std::make_shared<live::FailureLog>(tell);
  const auto mart = TRY(open_live_mart(unrecorded_by_default(arguments), true, failures));
  // It serves all the same: a client hides why a server did not start, and shows why a call was refused.
  if (const std::string why = TRY(mart->latest()->workspace->session(caller))->policy().turned_away(); !why.empty())
    tell("martlet: every call will be refused: " + why);
  const auto store = arguments.has("--store") ? TRY(open_store(arguments)) : nullptr;
  const auto context_for = [&](bool reads_data) -> Result<mcp::Context> {
    const auto edition = reads_data ? mart->current() : mart->latest();
    const mcp::Context context{TRY(edition->workspace->session(caller)), edition->assistant};
    return store ? mcp::kept_in(store, context, "stdio", context.session->mart().name, failures) : context;
  };
  mcp::Stream stream(context_for, &interrupted(), emit);
  LineReader input;
  while (const auto line = TRY(input.next())) {
    TRY(line->too_long ? stream.reject_too_long(max_input_bytes) : stream.receive(line->text));
  }
  TRY(stream.finish());
  return Exit::done;
}

const Registration mcp_command(62, [] {
  Option store = store_option();
  store.help = "Write an audit log here, and keep queries here that wait for approval; none by default";
  return Command{
      .name = "mcp",
      .summary = "Serve the Model Context Protocol on standard input and output, for one caller",
      .examples = {"martlet mcp --mart /data/mart.yaml", "martlet mcp --role manager --tenant 3 --store audit.store"},
      .options = with_common_options(with_assistant_options({store})),
      .run = run_mcp};
});

}  // namespace
}  // namespace martlet::cli
