// martlet mcp
#include "cli/assistant_options.h"
#include "cli/context.h"
#include "cli/store_options.h"
#include "cli/terminal.h"
#include "mcp/keeping.h"
#include "mcp/stream.h"

namespace martlet::cli {
namespace {

Result<mcp::Context> open_context(const Arguments& arguments) {
  mcp::Context context{.cancel = &interrupted()};
  context.assistant = TRY(open_assistant(arguments));
  context.session = TRY(open_session(arguments));
  // It serves all the same: a client hides why a server did not start, and shows why a call was refused.
  if (const std::string& why = context.session->policy().turned_away(); !why.empty())
    tell("martlet: every call will be refused: " + why);
  if (!arguments.has("--store")) return context;
  return mcp::kept_in(TRY(open_store(arguments)), context, "stdio", context.session->mart().name);
}

Result<Exit> run_mcp(const Arguments& arguments) {
  mcp::Stream stream(TRY(open_context(arguments)), emit);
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
