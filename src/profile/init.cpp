// Writes the text of a new mart file.
#include "profile/init.h"

#include <algorithm>

#include "ingest/options.h"
#include "ingest/snapshot/snapshot.h"
#include "loading/database.h"
#include "loading/mart.h"
#include "profile/drafting.h"
#include "profile/output/file_readings.h"
#include "profile/output/render.h"
#include "profile/output/review.h"
#include "profile/output/schema_fingerprint.h"

namespace martlet::profile {

Result<Initialized> init(const InitOptions& options) {
  for (const auto& [setting, value] : options.read) TRY(ingest::check_read_setting(setting, value));
  const db::Source source = source_for_drafting(options);
  // Files that were loaded before open in silence, yet whoever reviews the new mart must know how they were read.
  if (options.open.notify) std::ranges::for_each(ingest::notes_on_snapshot(source), options.open.notify);
  const std::shared_ptr<db::Database> database = TRY(loading::open_database(source, options.open));
  const db::Schema schema = TRY(database->schema());
  if (schema.tables.empty()) return bad_input(db::without_secrets(options.source) + " has no tables");
  Draft draft = draft_of(schema, database->dialect());
  pin_file_readings(draft, source);
  draft = TRY(complete_draft(std::move(draft), database, options));
  const std::vector<Entry> entries = entries_of(draft);
  keep_snapshot_for_mart(source, text_of(render(entries, draft)));
  const auto active = [](const auto& items) {
    return static_cast<std::size_t>(
        std::ranges::count_if(items, [](const auto& item) { return item.standing.active(); }));
  };
  const std::string text = text_of(render(entries, draft)) + SchemaFingerprint::in(schema).text();
  const mart::Loaded loaded = TRY(loading::load_mart_text(text, options.path, database));
  return Initialized{.text = text,
                     .tables = draft.tables.size(),
                     .joins = active(draft.joins),
                     .metrics = active(draft.metrics),
                     .left_out = draft.left_out,
                     .secrets = written_source(options.source, options.path).secrets,
                     .guesses = main_guesses(TRY(guesses_in(text, *loaded.mart))),
                     .questions = questions_to_try(*loaded.mart)};
}

}  // namespace martlet::profile
