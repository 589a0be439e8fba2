// Tokens. A secret is 256 random bits, so a plain hash of it cannot be searched for, and looking one up by its hash
// tells nothing by its timing.
#include "base/text.h"

#include "store/sql_store.h"

namespace martlet::store {
namespace {

constexpr std::size_t max_name_bytes = 200;
constexpr std::string_view select_tokens =
    "SELECT name, caller, may_approve, may_evaluate, created, expires, revoked, may_edit FROM tokens ";

Result<Token> token_in(const Fields& row) {
  return Token{.identity = {.name = row[0],
                            .caller = TRY(stored_caller(row[1])),
                            .may_approve = row[2] == "1",
                            .may_evaluate = row[3] == "1",
                            .may_edit = row[7] == "1"},
               .created = row[4],
               .expires = row[5],
               .revoked = row[6]};
}

Status check_name(const std::string& name) {
  if (name.empty() || name.size() > max_name_bytes || !is_utf8(name) || one_line(name) != name || trim(name) != name) {
    return bad_input(cat("a token's name is one line of 1 to ", max_name_bytes, " bytes, with no space at its ends"));
  }
  if (name.starts_with(secret_prefix)) return bad_input(cat("a token's name cannot start with ", secret_prefix));
  return {};
}

}  // namespace

std::string_view Token::state() const {
  if (!revoked.empty()) return "revoked";
  return !expires.empty() && expires <= time_now() ? "expired" : "active";
}

Result<std::string> SqlStore::add_token(const Identity& identity, std::optional<double> days) {
  TRY(check_name(identity.name));
  std::string secret = cat(secret_prefix, TRY(random_hex(32)));
  const auto added =
      TRY(writer_->run("INSERT INTO tokens (name, hash, caller, may_approve, may_evaluate, created, expires, may_edit) "
                       "VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT (name) DO NOTHING RETURNING name",
                       {identity.name, sha256(secret), stored(identity.caller), identity.may_approve ? "1" : "0",
                        identity.may_evaluate ? "1" : "0", time_now(), days ? time_after(*days * 86'400) : "",
                        identity.may_edit ? "1" : "0"}));
  if (added.empty()) {
    return bad_input(cat("a token is or was named ", in_quotes(identity.name),
                         "; the log tells callers apart by name, so choose another"));
  }
  return secret;
}

Result<std::vector<Token>> SqlStore::tokens() {
  return read_each(TRY(reader_->run(cat(select_tokens, "ORDER BY rowid"))), token_in);
}

Result<bool> SqlStore::has_tokens() { return !TRY(reader_->run("SELECT 1 FROM tokens LIMIT 1")).empty(); }

Status SqlStore::revoke_token(std::string_view name) {
  const auto revoked =
      TRY(writer_->run("UPDATE tokens SET revoked = CASE WHEN revoked = '' THEN ? ELSE revoked END WHERE name = ? OR "
                       "hash = ? RETURNING name",
                       {time_now(), std::string(name), sha256(name)}));
  if (!revoked.empty()) return {};
  if (name.starts_with(secret_prefix)) return bad_input("no token has that secret");
  std::vector<std::string> names;
  for (const Token& token : TRY(tokens())) names.push_back(token.identity.name);
  return bad_input(cat("no token is named ", in_quotes(name)), {}, nearest(name, names));
}

Result<std::optional<Identity>> SqlStore::identify(std::string_view secret) {
  const auto rows = TRY(reader_->run(cat(select_tokens, "WHERE hash = ?"), {sha256(secret)}));
  if (rows.empty()) return std::nullopt;
  Token token = TRY(token_in(rows[0]));
  if (token.state() != "active") return std::nullopt;
  return std::move(token.identity);
}

}  // namespace martlet::store
