// Runs the passes in order, then proves the draft by loading it.
#include "profile/drafting.h"

#include <algorithm>

#include "base/text.h"
#include "db/url.h"
#include "loading/mart.h"
#include "platform/files.h"
#include "policy/policy.h"
#include "profile/imports/imports.h"
#include "profile/output/descriptions.h"
#include "profile/output/render.h"
#include "profile/survey.h"
#include "profile/validation/definitions.h"

namespace martlet::profile {
namespace {

constexpr std::int64_t rows_worth_a_line = 100'000;
constexpr std::size_t tables_a_line = 50;

void say(const InitOptions& options, std::string_view line) {
  if (options.open.notify) options.open.notify(line);
}

// A table that cannot be read, such as a broken view, is left out and the rest go on.
Status survey_tables(Draft& draft, const Survey& survey, const InitOptions& options) {
  std::vector<bool> readable;
  Status failure;
  for (std::size_t index = 0; index < draft.tables.size(); ++index) {
    DraftTable& table = draft.tables[index];
    if (index % tables_a_line == 0) {
      const std::string all = counted(std::ssize(draft.tables), "table");
      say(options, index == 0 ? cat("profiling ", all) : cat("profiled ", index, " of ", all));
    }
    const Status read = sample_table(table, survey).and_then([&] {
      if (table.rows >= rows_worth_a_line) say(options, cat(table.name, ": ", table.standing.note));
      return cast_text_numbers(draft, index, survey).and_then([&] { return find_key(draft, index, survey); });
    });
    readable.push_back(read.has_value());
    if (read) continue;
    if (read.error().kind == ErrorKind::cancelled) return read;
    draft.left_out.push_back(cat("the table ", table.name, ": ", read.error().message));
    failure = fail(read.error().kind, cat("cannot read ", table.name, ": ", read.error().message));
  }
  draft.keep_tables(readable);
  return draft.tables.empty() ? failure : Status();
}

void say_what_is_hidden(const Draft& draft, const InitOptions& options) {
  for (const DraftTable& table : draft.tables) {
    for (const DraftColumn& column : table.columns) {
      if (column.hidden)
        say(options, one_line(cat(table.name, '.', column.name, " is hidden: ", column.standing.note)));
    }
  }
}

using Pass = Status (*)(Draft&, std::size_t, const Survey&);

// Over the tables that are there at the start. A query that the database rejects costs one guess, and not the file.
Status on_each_table(Draft& draft, const Survey& survey, Pass pass) {
  const std::size_t tables = draft.tables.size();
  for (std::size_t index = 0; index < tables; ++index) {
    Status done = pass(draft, index, survey);
    if (done) continue;
    if (done.error().kind == ErrorKind::cancelled) return done;
    draft.left_out.push_back(cat("a check of ", draft.tables[index].name, ": ", done.error().message));
  }
  return {};
}

Status profile(Draft& draft, const Survey& survey, const InitOptions& options) {
  // A guess at which rows count must not change what an imported metric means.
  const bool imported = !draft.metrics.empty();
  see_past_editions(draft);
  TRY(survey_tables(draft, survey, options));
  if (!imported) TRY(on_each_table(draft, survey, find_validity));
  if (draft.tables.size() > 1) say(options, "looking for joins");
  TRY(find_joins(draft, survey));
  name_joins(draft);
  guess_labels(draft);
  guess_times(draft);
  for (const Pass pass : {find_values, find_flags, find_series}) TRY(on_each_table(draft, survey, pass));
  guess_units(draft);
  for (const Pass pass : {find_aggregations, find_directions}) TRY(on_each_table(draft, survey, pass));
  guess_verbs(draft);
  guess_synonyms(draft);
  if (imported) return {};
  TRY(find_fiscal_year(draft, survey));
  guess_time_zone(draft);
  for (const Pass pass : {find_dead_rows, find_total_rows, find_balance_rows, find_entities})
    TRY(on_each_table(draft, survey, pass));
  draft_metrics(draft);
  label_by_codes(draft);
  return on_each_table(draft, survey, find_closing_balances);
}

void set_aside(Draft& draft, Standing& standing, std::string_view what, const std::string& reason) {
  if (standing.kind == Standing::Kind::fact) draft.left_out.push_back(cat(what, ": ", reason));
  standing = suggestion(reason);
}

// Takes out the entry that an error's line belongs to.
void take_out(Draft& draft, const Entry& entry, const std::string& reason) {
  std::vector<bool> kept;
  for (const DraftTable& table : draft.tables) kept.push_back(&table.standing != entry.standing);
  if (std::ranges::contains(kept, false)) {
    draft.left_out.push_back(cat("the table ", entry.key, ": ", reason));
    draft.keep_tables(kept);
  } else {
    set_aside(draft, *entry.standing, entry.key.empty() ? cat("the join ", entry.value) : entry.key, reason);
  }
}

// Each turn takes one entry out, so it ends.
Result<mart::Loaded> load_what_loads(Draft& draft, const std::shared_ptr<db::Database>& database) {
  while (true) {
    const std::vector<Entry> entries = entries_of(draft);
    const std::vector<Line> lines = render(entries, draft);
    Result<mart::Loaded> loaded = loading::load_mart_text(text_of(lines), "the new mart file", database);
    const Status sound = loaded ? policy::check_mart(*loaded->mart) : std::unexpected(loaded.error());
    if (sound) return loaded;
    const auto line = static_cast<std::size_t>(sound.error().place.line);
    const Entry* entry = line >= 1 && line <= lines.size() ? lines[line - 1].entry : nullptr;
    if (entry == nullptr || !entry->active()) return std::unexpected(sound.error());
    take_out(draft, *entry, sound.error().message);
  }
}

// Whether all ran. Those that did not are set aside.
Result<bool> try_definitions(Draft& draft, const mart::Mart& mart, const Probe& probe) {
  const auto trial = TRY(Trial::make(mart, probe, Trial::Depth::plan));
  bool all_ran = true;
  const auto judge = [&](const Status& ran, std::vector<DraftDefinition>& definitions, const std::string& name) {
    if (ran) return;
    all_ran = false;
    set_aside(draft, std::ranges::find(definitions, name, &DraftDefinition::name)->standing, name, ran.error().message);
  };
  for (mart::MetricId id = 0; id < mart.metrics.size(); ++id)
    judge(trial->metric(id), draft.metrics, mart.metrics[id].name);
  for (mart::DimensionId id = 0; id < mart.dimensions.size(); ++id) {
    judge(trial->dimension(id), draft.dimensions, mart.dimensions[id].name);
  }
  return all_ran;
}

// A server's database or schema; a file without its extension; a folder, or its parent if it is just `data`.
std::string name_for(const std::string& source) {
  if (const auto url = db::Url::cut(source)) {
    return url->address.contains('/') ? db::percent_decoded(url->address.substr(url->address.rfind('/') + 1)) : "";
  }
  const std::string path = absolute_path(source);
  const std::string name = file_name(path);
  if (!is_folder(path)) return name.substr(0, name.find('.'));
  return iequals(name, "data") ? file_name(folder_of(path)) : name;
}

}  // namespace

db::WrittenSource written_source(const std::string& source, const std::string& file) {
  if (db::is_url(source)) return db::written_url(source);
  if (file.empty()) return {absolute_path(source)};
  const std::string relative = relative_path(source, folder_of(file));
  // A path that climbs far is no more portable than an absolute one, and harder to read.
  return {relative.starts_with("../../../") ? absolute_path(source) : relative};
}

Result<Draft> complete_draft(Draft draft, const std::shared_ptr<db::Database>& database, const InitOptions& options) {
  const Survey survey{{*database, options.cancel}, options.checked_rows};
  draft.name = name_for(options.source);
  draft.source = written_source(options.source, options.path).text;
  draft.files = options.read;
  if (!options.dbt.empty() && !options.ossie.empty()) return bad_input("import from dbt or from Ossie, not from both");
  if (!options.dbt.empty()) TRY(import_dbt(draft, options.dbt));
  if (!options.ossie.empty()) TRY(import_ossie(draft, options.ossie, *database));
  TRY(profile(draft, survey, options));
  say_what_is_hidden(draft, options);
  if (options.model) {
    say(options, cat("asking ", options.model->name(), " for descriptions"));
    TRY(draft_descriptions(draft, *options.model, options.cancel));
  }
  while (true) {
    const mart::Loaded loaded = TRY(load_what_loads(draft, database));
    if (TRY(try_definitions(draft, *loaded.mart, survey.probe))) return draft;
  }
}

}  // namespace martlet::profile
