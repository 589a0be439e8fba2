#include "env/open_mart.h"

#include "base/text.h"
#include "env/deterministic_database.h"
#include "loading/mart.h"
#include "loading/mart_source.h"
#include "loading/workspace.h"
#include "sql/rules/semantics.h"

namespace martlet::env {
namespace {

constexpr std::size_t most_told = 4096;

struct Opened {
  mart::Loaded loaded;
  bool pins_today = false;
};

// The database that the mart was read from is let go, and its place taken by one that `databases` keeps.
Result<Opened> open_mart(const std::string& path, const loading::LoadOptions& options, const Settings& settings,
                         Databases& databases) {
  static const Date started = now_in("UTC").date();
  auto mart = std::make_shared<mart::Mart>(*TRY(loading::load_mart(path, options)).mart);
  if (settings.today) mart->today = settings.today;
  const bool pins_today = mart->today.has_value();
  const Date today = mart->today.value_or(started);
  mart->today = today;
  mart->verified.clear();
  const db::OpenOptions quietly{options.open.sandbox, mart->limits.memory_mb, settings.jobs};
  auto database = databases.add(TRY(loading::source_of(path, options)), mart->dialect, quietly);
  return Opened{{std::move(mart), with_stopped_clock(std::move(database), today)}, pins_today};
}

}  // namespace

Result<std::unique_ptr<OpenMart>> OpenMart::open(const std::string& path, const eval::MartOptions& options,
                                                 const Settings& settings, Databases& databases) {
  const auto over = [&](mart::Loaded loaded) {
    return loading::workspace_over(std::move(loaded), options.workspace.cancel, options.workspace.search);
  };
  const auto [own, pins_today] = TRY(open_mart(path, options.workspace.load, settings, databases));
  auto opened = std::make_unique<OpenMart>();
  opened->pins_today_ = pins_today;
  const Dialect dialect = own.mart->dialect;
  opened->physical_ = std::make_unique<bind::Catalog>(bind::Catalog::physical(dialect, own.mart->schema));
  opened->graded_.push_back(TRY(over(own)));
  const bool is_server = !dialect->semantics.in_process;
  opened->explored_ =
      is_server ? TRY(over({own.mart, with_settled_order(own.database, *opened->physical_)})) : opened->graded_.front();
  opened->subsets_ = std::make_unique<Subsets>(*own.mart, *opened->physical_, *own.database);
  for (const std::string& source : options.also_on) {
    const auto other = open_mart(path, {source, options.workspace.load.open}, settings, databases);
    if (!other) {
      return fail(other.error().kind, cat("--also-on ", db::without_secrets(source), ": ", other.error().describe()));
    }
    opened->graded_.push_back(TRY(over(other->loaded)));
  }
  return opened;
}

OpenMart::Told OpenMart::describe(tools::Session& session, const std::string& tool, const Json& arguments,
                                  const tools::ToolOptions& options) {
  std::pair key(session.policy().caller(), tool + arguments.dump());
  {
    const std::scoped_lock lock(mutex_);
    if (const auto found = told_.find(key); found != told_.end()) return {found->second};
  }
  tools::ToolResult result = tools::call_tool(session, tool, arguments, options);
  const std::scoped_lock lock(mutex_);
  if (told_.size() >= most_told) told_.clear();
  if (!result.is_error) told_.emplace(std::move(key), result.text);
  return {std::move(result.text), result.is_error};
}

}  // namespace martlet::env
