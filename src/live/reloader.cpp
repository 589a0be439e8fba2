#include "live/reloader.h"

#include <utility>

#include "base/text.h"
#include "db/failures.h"
#include "live/loosening.h"
#include "loading/mart.h"
#include "loading/mart_source.h"

namespace martlet::live {
namespace {

constexpr double idle_file_seconds = 2;

bool is_same_source(const loading::Opening& a, const loading::Opening& b) {
  const db::FileSettings &one = a.source.files, &other = b.source.files;
  return a.source.location == b.source.location && a.options.memory_mb == b.options.memory_mb && one.all == other.all &&
         one.tables == other.tables && one.column_types == other.column_types;
}

Error unreadable(Error cause, const SourceState& data) {
  cause.kind = ErrorKind::database;
  if (data.is_being_written()) return db::being_refreshed().error();
  if (cause.summary.empty() || !data.is_server()) cause.summary = "the data cannot be loaded";
  return cause;
}

}  // namespace

Status Reloader::start(const std::string& text) {
  Candidate first = TRY(candidate_of(text));
  if (first.data->error()) return std::unexpected(*first.data->error());
  TRY(agent::Assistant::make(source_.assistant));
  MartReader reader = reader_for(*first.data);
  last_mart_ = std::make_shared<const mart::Mart>(TRY(mart_of(first.rules, reader)));
  known_ = reader.source();
  rules_ = std::move(first.rules);
  data_ = std::move(first.data);
  last_text_ = text;
  return {};
}

Result<Reloader::Candidate> Reloader::candidate_of(const std::string& text) const {
  Rules rules{
      .text = text, .root = TRY(loading::parse_yaml(text, source_.path)), .loaded_at = now_in("UTC").utc_micros()};
  loading::Opening opening = TRY(loading::opening_of(rules.root, source_.path, source_.options.load));
  opening.options.idle_seconds = idle_file_seconds;
  if (data_ && is_same_source(opening, data_->opening())) return Candidate{std::move(rules), data_};
  auto data = std::make_shared<const SourceState>(std::move(opening), rules.root, source_.options.load, nullptr);
  return Candidate{std::move(rules), std::move(data)};
}

MartReader Reloader::reader_for(const SourceState& data) const {
  return {source_.path, known_, data.database().get(), data.error() ? known_.schema : data.schema()};
}

Result<mart::Mart> Reloader::mart_of(const Rules& rules, MartReader& reader) {
  const auto read = [&](const mart::yaml::Node& root) { return reader.read(root); };
  mart::Mart mart = TRY(rules.held.empty() ? read(rules.root) : tightened(rules.root, rules.held, read));
  reader.close_gaps(mart);
  if (!rules.held.empty() || reader.misfit()) TRY(policy::check_mart(mart));
  return mart;
}

void Reloader::take_data() {
  data_ = std::make_shared<const SourceState>(data_->opening(), rules_.root, source_.options.load, data_.get());
}

void Reloader::take_file(const Result<std::string>& text, Arrival arrival) {
  if (!text) {
    file_problem_ = {Staleness::Kind::broken, text.error()};
    return;
  }
  // What the first part of a file lacked was not taken out, so the rest is judged as if it had come with it.
  if (arrival == Arrival::in_place && is_being_written_ && text->starts_with(last_text_)) {
    rules_ = rules_before_write_;
  } else {
    rules_before_write_ = rules_;
  }
  is_being_written_ = arrival == Arrival::in_place;
  last_text_ = *text;
  file_problem_ = consider(*text, arrival);
  if (file_problem_) return;
  if (events_.on_reload) events_.on_reload();
  events_.notify(cat("reloaded ", source_.path));
}

std::optional<Staleness> Reloader::consider(const std::string& text, Arrival arrival) {
  auto candidate = candidate_of(text);
  // New settings that the data does not fit are a fault of the file, if the old ones still do.
  if (candidate && candidate->data->error() && !data_->error()) candidate = std::unexpected(*candidate->data->error());
  MartReader reader = reader_for(candidate ? *candidate->data : *data_);
  const auto changed = candidate.and_then([&](const Candidate& one) { return mart_of(one.rules, reader); });
  if (!changed) {
    hold(text, false);
    return Staleness{Staleness::Kind::broken, changed.error()};
  }
  if (arrival != Arrival::confirmed) {
    MartReader old_reader = reader_for(*data_);
    // Mending a mistake lifts the denial that it caused, and that is no loosening.
    Rules understood = rules_;
    for (HeldFile& file : understood.held) file.denies_on_doubt = false;
    const mart::Mart served = mart_of(understood, old_reader).value_or(*last_mart_);
    const bool lost_all = has_lost_all_rules(served, *changed);
    const std::string how = lost_all || arrival == Arrival::in_place ? loosening(served, *changed) : "";
    if (!how.empty()) {
      hold(text, !lost_all);
      const char* cure = lost_all ? "send SIGHUP" : "send SIGHUP or replace the file by a rename";
      return Staleness{Staleness::Kind::loosens, bad_input(cat("the file loosens a rule and may be half written: ", how,
                                                               "; if that is meant, ", cure),
                                                           {source_.path})
                                                     .error()};
    }
  }
  rules_ = std::move(candidate->rules);
  data_ = std::move(candidate->data);
  return std::nullopt;
}

void Reloader::hold(const std::string& text, bool is_sound) {
  if (rules_.text.starts_with(text)) return;  // the served file, cut short
  auto root = loading::parse_yaml(text, source_.path);
  if (!rules_.held.empty() && rules_.last_held == text) rules_.held.pop_back();
  for (HeldFile& earlier : rules_.held) earlier.denies_on_doubt = earlier.denies_on_doubt && !is_sound;
  rules_.held.push_back({root ? *std::move(root) : readable_sections(text, source_.path), is_sound});
  rules_.last_held = text;
}

// Its indexes, whose embeddings may have been paid for, follow the documents by themselves.
const retrieval::Library& Reloader::library_for(const mart::Mart& mart) {
  if (!library_ || mart.documents != last_mart_->documents || mart.has_tenants() != last_mart_->has_tenants())
    library_.emplace(retrieval::Folder{mart.documents, mart.has_tenants()}, source_.options.search);
  return *library_;
}

Edition Reloader::edition(tools::Hosting hosting) {
  Edition edition{.loaded_at = rules_.loaded_at, .staleness = file_problem_};
  if (data_->error()) edition.data_problem = unreadable(*data_->error(), *data_);
  MartReader reader = reader_for(*data_);
  auto mart = mart_of(rules_, reader);
  if (!mart) {
    // The data no longer fits. The rules still answer for what is refused, and nothing runs.
    if (!edition.data_problem) edition.data_problem = unreadable(mart.error(), *data_);
    MartReader as_it_was(source_.path, known_, nullptr, known_.schema);
    mart = mart_of(rules_, as_it_was).value_or(*last_mart_);
  } else if (reader.misfit()) {
    if (!edition.staleness) edition.staleness = {Staleness::Kind::misfit, *reader.misfit()};
  } else {
    known_ = reader.source();
  }
  const auto library = std::make_shared<retrieval::Library>(library_for(*mart));
  last_mart_ = std::make_shared<const mart::Mart>(*std::move(mart));
  auto database =
      edition.data_problem ? failing_database(last_mart_->dialect, *edition.data_problem) : data_->database();
  edition.workspace =
      tools::Workspace::hosted({last_mart_, std::move(database)}, source_.options.cancel, library, std::move(hosting));
  edition.assistant = agent::Assistant::make(source_.assistant).value();
  report(edition);
  return edition;
}

void Reloader::report(const Edition& edition) {
  const auto say = [&](std::string& last, const std::string& line) {
    if (std::exchange(last, line) != line && !line.empty()) events_.notify(line);
  };
  const auto& stale = edition.staleness;
  const char* lead = stale && stale->kind == Staleness::Kind::misfit
                         ? "the data has lost what the mart file names, so queries that need it fail: "
                         : "keeping the old mart, with any new restrictions: ";
  say(said_of_file_, stale ? lead + stale->cause.describe() : "");
  if (!edition.data_problem && !said_of_data_.empty()) events_.notify("the data can be read again");
  say(said_of_data_, edition.data_problem ? "answering no queries: " + edition.data_problem->describe() : "");
}

}  // namespace martlet::live
