// What a server keeps, in one SQLite file: tokens, the audit log, approvals, history and feedback. Several processes
// may share the file.
#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/json.h"
#include "base/result.h"
#include "policy/policy.h"
#include "tools/answer.h"

namespace martlet::store {

inline constexpr int format_version = 2;
inline constexpr std::string_view secret_prefix = "mlt_";  // tells a token from a JWT, and lets scanners spot one

// As the store writes times: 2026-03-15T08:00:00.000Z
std::string time_of(std::int64_t utc_micros);

// Who stands behind a request.
struct Identity {
  std::string name;  // a token's name, or a JWT's subject
  policy::Caller caller;
  bool may_approve = false;   // other people's queries
  bool may_evaluate = false;  // a suite's report shows its gold rows, which are every tenant's
  bool may_edit = false;      // the mart file, and read other people's questions to that end
};

struct Token {
  Identity identity;
  std::string created;
  std::string expires;  // these two are empty where they do not apply
  std::string revoked;

  [[nodiscard]] std::string_view state() const;  // active, expired or revoked
};

// One line of the audit log. It holds no rows.
struct Entry {
  std::int64_t id = 0;  // these two are set when it is written
  std::string time;
  std::string name;  // the identity's
  policy::Caller caller;
  std::string mart;
  std::string channel;  // http or mcp
  std::string action;   // ask, query, check, approval, or a tool's name
  std::string question;
  std::string sql;      // as it was sent, or as an engine wrote it
  std::string sql_run;  // as the guard printed it
  std::string verdict;  // answered, clarify, refused or failed; allowed, for a check; approved or denied
  std::string reason;   // of a refusal
  std::vector<std::string> missing;
  std::string message;  // of anything but an answer, whose sentence would hold data
  std::size_t rows = 0;
  Json findings = Json::array();
  Json cost;
  Json approvals = Json::array();  // the details of the trace's human steps
  double ms = 0;
  Json arguments;  // of a tool that takes neither a question nor SQL
};
// Each fills in what came of a request, from `sql` on, but for `ms`.
void note(Entry& entry, const tools::Answer& answer);
void note(Entry& entry, const tools::QueryOutcome& outcome, std::string_view sql);
void note(Entry& entry, const guard::Verdict& verdict, std::string_view sql);
Json to_json(const Entry& entry);
// As it is stored: under 48 KB besides its caller, whatever was sent.
// A long text keeps its two ends, around its size and its SHA-256.
Entry capped(Entry entry);
bool is_cut(std::string_view text);

// An empty field asks nothing.
struct Selection {
  std::vector<std::int64_t> ids;
  std::string name;
  std::string role;
  std::string tenant;
  std::string verdict;
  std::string since;
  std::string failure;  // the log id that a caller was given
  std::string mart;
  std::string action;
  std::size_t most = 50;  // the latest, given oldest first
};

// Questions that got no answer, counted without regard to case, spacing or final punctuation.
struct Unanswered {
  std::size_t times = 0;
  Entry latest;
};

// The same, with what people said of answers. Each list has the most frequent first.
struct Review {
  struct Pick {
    std::string option;
    std::size_t times = 0;
  };
  struct Item {
    Entry latest;
    std::size_t times = 0;
    std::size_t refused = 0;
    std::size_t asked_back = 0;
    std::size_t marked_wrong = 0;
    std::vector<Pick> picks;  // of its options
    std::vector<std::string> comments;
  };
  std::vector<Item> troubled;
  std::vector<Item> confirmed;  // marked right
};
Json to_json(const Review::Item& item);
inline constexpr std::size_t max_comment_bytes = 2000;

// Whose history it is. The same name under another role or tenant is another person.
struct Person {
  std::string name;
  policy::Caller caller;
  std::string mart;
};
struct Turn {
  std::int64_t id = 0;
  std::string time;
  Json content;  // the server's; it holds no rows
  bool pinned = false;
  bool cleared = false;  // from the conversation, by starting over
};
enum class TurnChange : std::uint8_t { pin, unpin, clear, restore, forget };
inline constexpr std::size_t turns_per_person = 500, pins_per_person = 50, max_turn_bytes = 128U << 10;

// A query that waits, or waited, for a person's yes.
struct Approval {
  enum class State : std::uint8_t { pending, approved, denied, used, expired };
  std::string id;  // cannot be guessed
  std::string time;
  std::string name;  // who asked
  policy::Caller caller;
  std::string mart;
  std::string question;
  std::string sql;
  State state = State::pending;
  std::string decided_by;
  std::string decided;

  [[nodiscard]] std::string expires() const;  // when a request, a yes or a no lapses
};
inline constexpr int approval_hours = 24;                     // from the asking, to decide and to use it
inline constexpr std::size_t max_approval_bytes = 64U << 10;  // of its SQL, which a person must read
inline constexpr std::size_t pending_per_name = 50;           // for each caller that the name stands for
std::string_view name_of(Approval::State state);
Json to_json(const Approval& approval);

// May be shared between threads. A failure of the file is an ErrorKind::database.
class Store {
 public:
  // `path` is a file or postgresql://…. Refuses one that is not a store, or is of a later format.
  static Result<std::shared_ptr<Store>> open(const std::string& path, bool create = true);
  virtual ~Store() = default;

  // Gives the secret, of which only a hash is kept. A name in use, or one that was, is refused.
  virtual Result<std::string> add_token(const Identity& identity, std::optional<double> days) = 0;
  virtual Result<std::vector<Token>> tokens() = 0;         // revoked and expired ones too
  virtual Result<bool> has_tokens() = 0;                   // likewise, so that revoking the last one opens nothing
  virtual Status revoke_token(std::string_view name) = 0;  // or by its secret
  // Nothing for a secret that is unknown, revoked or expired. Another process's change counts at once.
  virtual Result<std::optional<Identity>> identify(std::string_view secret) = 0;

  // Gives its id. Once it has returned, the entry outlives the process, however that ends.
  virtual Result<std::int64_t> record(const Entry& entry) = 0;
  virtual Status check_writable() = 0;  // tries an entry, and takes it back
  virtual Result<std::vector<Entry>> entries(const Selection& selection) = 0;
  virtual Result<std::vector<Unanswered>> most_refused(const Selection& selection) = 0;
  virtual Status mark(std::int64_t entry, bool is_right, std::string_view comment) = 0;  // in place of any before
  virtual Result<Review> review(const Selection& selection) = 0;

  // Gives its id. Only the latest turns_per_person are kept, besides those that are pinned.
  virtual Result<std::int64_t> keep(const Person& person, const Json& turn,
                                    std::optional<std::int64_t> in_place_of) = 0;
  virtual Result<std::vector<Turn>> history(const Person& person,
                                            std::optional<std::int64_t> only) = 0;  // oldest first
  virtual Status change_turns(const Person& person, const std::vector<std::int64_t>& ids, TurnChange change) = 0;

  // The approval that is open (pending, approved or denied) for the same name, caller, mart and SQL; or else a new
  // one. Past pending_per_name or max_approval_bytes it fails as `limit`.
  virtual Result<Approval> request_approval(const Approval& wanted) = 0;
  virtual Result<std::optional<Approval>> approval(std::string_view id) = 0;
  virtual Result<std::vector<Approval>> approvals(std::string_view mart) = 0;  // those not expired, the latest first
  // Each is false where the approval was not pending, or not approved: only one of several who race gets true.
  // `log` is called for the winner, in the same transaction, and its failure undoes the decision.
  virtual Result<bool> decide(std::string_view id, bool yes, std::string_view by,
                              const std::function<Status()>& log) = 0;
  virtual Result<bool> use(std::string_view id) = 0;
  // Makes a no, or a yes that is unused, pending again.
  virtual Result<bool> reverse(std::string_view id, const std::function<Status()>& log) = 0;
  virtual Status give_back(std::string_view id) = 0;  // a yes that was used, and whose rows never reached the asker

  // As request_approval, but a yes is used up: `used` comes only to the one asker who may now run the SQL.
  Result<Approval> claim_approval(const Approval& wanted);
};

// martlet.store beside the mart file.
std::string default_path(const std::string& mart_path);

}  // namespace martlet::store
