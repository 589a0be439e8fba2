// martlet token add, list and revoke
#include <algorithm>

#include "base/text.h"
#include "cli/context.h"
#include "cli/options/store_options.h"
#include "cli/render/table.h"
#include "platform/files.h"
#include "tools/caller.h"

namespace martlet::cli {
namespace {

Json to_json(const store::Token& token) {
  const auto time = [](const std::string& text) { return text.empty() ? Json() : Json(text); };
  Json json = tools::with_caller(Json::object({{"name", token.identity.name}}), token.identity.caller);
  json.set("may_approve", token.identity.may_approve).set("may_evaluate", token.identity.may_evaluate);
  json.set("may_edit", token.identity.may_edit).set("state", token.state()).set("created", token.created);
  json.set("expires", time(token.expires)).set("revoked", time(token.revoked));
  return json;
}

Row row_of(const store::Token& token) {
  const store::Identity& identity = token.identity;
  std::vector<std::string> attributes;
  attributes.reserve(identity.caller.attributes.size());
  for (const auto& [name, value] : identity.caller.attributes) attributes.push_back(cat(name, '=', value));
  std::vector<std::string> rights;
  if (identity.may_approve) rights.emplace_back("approve");
  if (identity.may_evaluate) rights.emplace_back("evaluate");
  if (identity.may_edit) rights.emplace_back("edit");
  return {identity.name,
          identity.caller.role.value_or(""),
          identity.caller.tenant.value_or(""),
          join(attributes, " "),
          join(rights, ", "),
          std::string(token.state()),
          token.created,
          token.expires};
}

// A token for a caller whom the mart turns away could never be used. With --store alone there may be no mart at hand.
Status check_caller(const Arguments& arguments) {
  if (!arguments.has("--mart") && !path_exists("mart.yaml")) return {};
  const auto session = TRY(open_session(arguments));
  const std::string& why = session->policy().turned_away();
  if (!why.empty()) return bad_input("the mart would refuse this token: " + why);
  if (!arguments.has("--force") && session->lacks_data()) {
    return bad_input(cat("the tenant ", in_quotes(*session->policy().caller().tenant),
                         " has no rows that this token could see; check the id, or add it anyway with --force"));
  }
  const mart::Role* role = session->policy().role();
  const auto used = role == nullptr ? std::vector<std::string>() : TRY(policy::attributes_of(session->mart(), *role));
  for (const auto& [name, value] : session->policy().caller().attributes) {
    if (!std::ranges::contains(used, name))
      tell(cat("No row filter of this role uses ", in_quotes(name), ", so it narrows nothing."));
  }
  return {};
}

Result<Exit> add(const Arguments& arguments) {
  const std::optional<double> days = TRY(arguments.number("--days", 0.001, 36'500));
  store::Identity identity{.caller = TRY(caller_of(arguments)),
                           .may_approve = arguments.has("--may-approve"),
                           .may_evaluate = arguments.has("--may-evaluate"),
                           .may_edit = arguments.has("--may-edit")};
  TRY(check_caller(arguments));
  const auto store = TRY(open_store(arguments));
  identity.name = arguments.text("name").value_or(cat("token-", TRY(store->tokens()).size() + 1));
  const std::string secret = TRY(store->add_token(identity, days));
  tell(cat("Added ", in_quotes(identity.name), ". Only a hash is kept, so the token cannot be shown again."));
  if (!arguments.has("--json")) return emit(secret + '\n').transform([] { return Exit::done; });
  for (const store::Token& token : TRY(store->tokens())) {
    if (token.identity.name == identity.name) TRY(emit_json(to_json(token).set("token", secret)));
  }
  return Exit::done;
}

Result<Exit> list(const Arguments& arguments) {
  const bool is_there = arguments.has("--store") || path_exists(TRY(store_path(arguments)));
  std::vector<store::Token> tokens;
  if (is_there) tokens = TRY(TRY(open_store(arguments, false))->tokens());
  Json all = Json::array();
  ResultSet table{.columns = {"name", "role", "tenant", "attributes", "may", "state", "created", "expires"}};
  for (const store::Token& token : tokens) {
    all.push(to_json(token));
    table.rows.push_back(row_of(token));
  }
  TRY(arguments.has("--json") ? emit_json(Json::object({{"tokens", all}})) : emit(render(table, TableFormat::table)));
  return Exit::done;
}

Result<Exit> revoke(const Arguments& arguments) {
  TRY(TRY(open_store(arguments, false))->revoke_token(arguments.text("name").value_or("")));
  TRY(arguments.has("--json") ? emit_json(Json::object({{"revoked", true}})) : emit("Revoked.\n"));
  return Exit::done;
}

const Registration add_command(82, [] {
  return Command{.name = "token add",
                 .summary = "Make a token that stands for a role, tenant and attributes, and print it once",
                 .examples = {"martlet token add dashboard --role manager --tenant 7",
                              "martlet token add audit --role auditor --may-approve --days 90"},
                 .options = with_common_options(
                     {{"name", "NAME", "What the log calls its holder; token-1 and so on by default"},
                      {"--days", "N", "Let it expire after this many days"},
                      {"--may-approve", "", "Let it approve other callers' queries"},
                      {"--may-evaluate", "", "Let it run suites and read their gold rows, which are every tenant's"},
                      {"--may-edit", "", "Let it add to the mart file, and read its tenant's questions and feedback"},
                      {"--force", "", "Make it even if its tenant has no rows yet"},
                      store_option()}),
                 .run = add};
});

const Registration list_command(83, [] {
  return Command{.name = "token list",
                 .summary = "List the tokens, without their secrets",
                 .options = with_store_options({}),
                 .run = list};
});

const Registration revoke_command(84, [] {
  return Command{.name = "token revoke",
                 .summary = "Revoke a token; running servers refuse it at once",
                 .options = with_store_options(
                     {{.names = "name", .value = "NAME", .help = "Its name, or the token itself", .required = true}}),
                 .run = revoke};
});

}  // namespace
}  // namespace martlet::cli
