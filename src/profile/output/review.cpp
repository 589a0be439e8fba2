// Reads the guesses back out of a mart file, so that one which was edited since can be reviewed too.
#include "profile/output/review.h"

#include <algorithm>

#include "base/text.h"
#include "mart/names.h"
#include "mart/yaml.h"
#include "profile/output/render.h"
#include "profile/words.h"

namespace martlet::profile {
namespace {

constexpr std::string_view guess_mark = "  # guess";
constexpr std::size_t most_main_guesses = 5;

class GuessReader {
 public:
  using Node = mart::yaml::Node;
  using Choice = Guess::Choice;

  GuessReader(const std::string& text, const mart::Mart& mart) : lines_(split(text, '\n')), mart_(mart) {}

  std::vector<Guess> read(const Node& root) && {
    add(root["timezone"], 55, cat("Days are cut at midnight in ", root["timezone"].text),
        {removal("Use UTC", {&root["timezone"]})});
    add(root["fiscal_year_start"], 55, cat("The fiscal year starts in month ", mart_.fiscal_year_start),
        {removal("Use the calendar year", {&root["fiscal_year_start"]})});
    for (mart::TableId id = 0; id < mart_.tables.size(); ++id) {
      const Node& node = root["tables"].children[id];
      read_table(node, id);
      for (const Node& column : node["columns"].children) read_column(node, column, id);
    }
    for (const Node& join : root["joins"].children) {
      if (note_of(join).value_or("").empty()) continue;
      add(join, 45, cat(join["from"].text, " refers to ", join["to"].text, " (", *note_of(join), ')'),
          {{"Do not join them", {{join.place.line, "- ", "# - "}}}});
    }
    std::ranges::stable_sort(guesses_, std::greater(), &Guess::weight);
    return std::move(guesses_);
  }

 private:
  // What follows "guess" on the node's line. Nothing if it is not marked.
  [[nodiscard]] std::optional<std::string> note_of(const Node& node) const {
    if (!node.given()) return std::nullopt;
    const std::string& line = lines_[node.place.line - 1];
    const std::size_t mark = line.rfind(guess_mark);
    if (mark == std::string::npos) return std::nullopt;
    return std::string(trim(line.substr(std::min(line.size(), mark + guess_mark.size() + 1))));
  }

  void add(const Node& node, int weight, const std::string& text, std::vector<Choice> others,
           std::string keep = "That is right") {
    if (!note_of(node)) return;
    others.insert(others.begin(), Choice{std::move(keep)});
    guesses_.push_back({one_line(text) + '.', node.place.line, weight, std::move(others)});
  }

  static Choice removal(std::string text, std::initializer_list<const Node*> nodes) {
    Choice choice{std::move(text)};
    for (const Node* node : nodes) {
      if (node->given()) choice.edits.push_back({node->place.line, node->key + ':', cat("# ", node->key, ':')});
    }
    return choice;
  }

  void read_table(const Node& node, mart::TableId id) {
    const mart::Table& table = mart_.tables[id];
    if (const std::string note = note_of(node["filter"]).value_or(""); node["filter"].given()) {
      add(node["filter"], note.contains("(0 of") && !note.contains(", and") ? 20 : 100,
          cat(table.name, ' ', note.empty() ? cat("counts only rows where ", node["filter"].text) : note),
          {removal("Count every row", {&node["filter"], &node["cascade_filter"]})});
    }
    if (table.validity) {
      const mart::Range& range = table.validity->range;
      add(node["validity"], 90,
          cat("A row of ", table.name, " holds from ", table.columns[range.start].name, " to ",
              table.columns[range.end].name, ", so a question that gives no date counts only the rows in force today"),
          {removal("Count every row", {&node["validity"]})});
    }
    if (table.entity_of && !table.key.empty()) {
      add(node, 60,
          cat("Rows of ", mart_.tables[*table.entity_of].name, " with the same ", table.columns[table.key[0]].name,
              " count once as ", table.name),
          {});
    }
    if (note_of(node["time"]).value_or("").empty()) return;
    const std::string& current = node["time"].text;
    std::vector<Choice> others;
    for (const mart::Column& column : table.columns) {
      if (!is_time(column.type) || column.name == current) continue;
      others.push_back(
          {cat("Use ", column.name),
           {{node["time"].place.line, cat("time: ", yaml_scalar(current)), cat("time: ", yaml_scalar(column.name))}}});
    }
    add(node["time"], current == "none" ? 65 : 50,
        current == "none" ? cat(table.name, " has several dates, and \"last month\" follows none of them")
                          : cat("For ", table.name, ", \"last month\" goes by ", current),
        std::move(others));
  }

  // Sets `agg` on a column, or takes `hidden` off it.
  [[nodiscard]] Choice aggregated(const Node& node, std::string text, std::string_view agg) const {
    const std::string setting = cat("agg: ", agg);
    for (const std::string_view key : {"agg", "stock", "hidden"}) {
      if (!node[key].given()) continue;
      Choice choice{std::move(text), {{node[key].place.line, cat(key, ": ", node[key].text), setting}}};
      if (const Node& groupings = node["window_groupings"]; groupings.given()) {
        const std::string& line = lines_[groupings.place.line - 1];
        const std::size_t start =
            line.find(groupings.place.line == node.place.line ? ", window_groupings:" : "window_groupings:");
        if (start != std::string::npos)
          choice.edits.push_back({groupings.place.line, line.substr(start, line.find(']', start) + 1 - start), ""});
      }
      return choice;
    }
    const int line = node.place.line;
    if (node.children.empty()) return {std::move(text), {{line, ": {}", cat(": {", setting, '}')}}};
    if (node.children[0].place.line == line) return {std::move(text), {{line, ": {", cat(": {", setting, ", ")}}};
    return {std::move(text), {before(node.children[0], setting)}};
  }

  // A new line above a node's, indented as it is.
  [[nodiscard]] Guess::Edit before(const Node& node, const std::string& text) const {
    const std::string& line = lines_[node.place.line - 1];
    const std::string margin = line.substr(0, line.find_first_not_of(' '));
    return {node.place.line, margin, cat(margin, text, '\n', margin)};
  }

  void read_status(const Node& table_node, const Node& node, const mart::Table& table, const mart::Column& column) {
    std::vector<std::string> names;
    std::vector<std::string> literals;
    for (const mart::ListedValue& value : column.values) {
      if (!has_a("void", name_words(value.text))) continue;
      names.push_back(in_quotes(value.text));
      literals.push_back(mart_.dialect.quote_text(value.text));
    }
    if (names.empty() || table.filter) return;
    const std::string name = mart_.dialect.quote_name(column.name);
    const std::string filter = cat(name, " NOT IN (", join(literals, ", "), ") OR ", name, " IS NULL");
    add(node, 70, cat("Totals of ", table.name, " include rows whose ", column.name, " is ", list_of(names, "or")),
        {{"Leave those rows out", {before(table_node["columns"], cat("filter: ", yaml_scalar(filter)))}}});
  }

  void read_column(const Node& table_node, const Node& node, mart::TableId id) {
    const mart::Table& table = mart_.tables[id];
    const mart::Column& column = table.columns[*mart::find_written(table.columns, node.key)];
    const std::string name = mart_.tables.size() == 1 ? column.name : cat(table.name, '.', column.name);
    const std::string note = note_of(node).value_or("");
    if (!note.empty() && column.type == Type::text && !column.belongs_to) read_status(table_node, node, table, column);
    if (!is_number(column.type) || column.belongs_to) return;
    const Choice sum = aggregated(node, "It adds up", "sum");
    const Choice average = aggregated(node, "It is averaged", "average");
    if (column.hidden) return add(node, 75, cat(name, " is hidden: ", note.substr(0, note.find(';'))), {sum, average});
    if (note.starts_with("it has no sign"))
      return add(node, 88, cat(name, " is split into money in and money out: ", note), {sum});
    switch (column.agg) {
      case mart::Agg::running_total:
        return add(node, 85, cat(name, " is a running total, so it is read on the last date and not summed"), {sum});
      case mart::Agg::level:
        return add(node, 80, cat(name, " is a level, so it is read on one date and not summed over dates"),
                   {sum, average});
      case mart::Agg::sum: return add(node, 25, cat(name, " adds up, so it is summed across rows"), {average});
      case mart::Agg::average: return add(node, 15, cat(name, " is averaged, and not summed"), {sum});
      case mart::Agg::none: return;
      case mart::Agg::unspecified: break;
    }

    if (!note.contains("`agg`")) return;
    add(node, 30, cat("Nothing shows whether ", name, " adds up, so a question must say total or average"),
        {sum, average, aggregated(node, "It is a category or a code", "none")}, "Keep asking");
  }

  std::vector<std::string> lines_;
  const mart::Mart& mart_;
  std::vector<Guess> guesses_;
};

// False if the line no longer holds what the edit replaces.
bool make_edit(const Guess::Edit& edit, std::vector<std::string>& lines) {
  std::string& line = lines[edit.line - 1];
  const std::size_t at = line.find(edit.old_text);
  if (at == std::string::npos) return false;
  line.replace(at, edit.old_text.size(), edit.new_text);
  return true;
}

}  // namespace

Result<std::vector<Guess>> guesses_in(const std::string& text, const mart::Mart& mart) {
  const mart::yaml::Node root = TRY(loading::parse_yaml(text, mart.path));
  return GuessReader(text, mart).read(root);
}

std::vector<std::string> main_guesses(const std::vector<Guess>& guesses) {
  std::vector<std::string> texts;
  for (std::size_t at = 0; at < guesses.size() && texts.size() < most_main_guesses; ++at) {
    if (at < 2 || guesses[at - 2].weight != guesses[at].weight) texts.push_back(guesses[at].text);
  }
  return texts;
}

Result<std::string> review(const std::string& text, const mart::Loaded& loaded, const Reviewer& reviewer) {
  if (!is_utf8(text) || text.contains('\0'))
    return bad_input("to review this file, save it as UTF-8", {loaded.mart->path});
  const std::string plain = replace_all(replace_all(text, "\r\n", "\n"), "\r", "\n");
  std::vector<Guess> guesses = TRY(guesses_in(plain, *loaded.mart));
  std::erase_if(guesses, [](const Guess& guess) { return guess.choices.size() < 2; });
  std::vector<std::string> lines = split(plain, '\n');
  for (std::size_t at = 0; at < guesses.size(); ++at) {
    const Guess& guess = guesses[at];
    const Verdict verdict = TRY(reviewer.ask(guess, at + 1, guesses.size()));
    if (verdict.stop) break;
    if (!verdict.choice) continue;
    std::vector<std::string> edited = lines;
    const std::vector<Guess::Edit>& edits = guess.choices.at(*verdict.choice).edits;
    if (!std::ranges::all_of(edits, [&](const Guess::Edit& edit) { return make_edit(edit, edited); })) {
      reviewer.tell(cat("Line ", guess.line, " is not as init wrote it, so make this change in the file."));
      continue;
    }
    std::string& marked = edited[guess.line - 1];
    marked.resize(std::min(marked.size(), marked.rfind(guess_mark)));
    const auto reloaded =
        edits.empty() ? loaded : loading::load_mart_text(join(edited, "\n"), loaded.mart->path, loaded.database);
    if (reloaded) {
      lines = std::move(edited);
    } else {
      reviewer.tell(cat("Left as it is, since the file would not load: ", reloaded.error().message));
    }
  }
  std::string reviewed = join(lines, "\n");
  if (plain.ends_with('\n') && !reviewed.ends_with('\n')) reviewed += '\n';
  return text.contains("\r\n") ? replace_all(reviewed, "\n", "\r\n") : reviewed;
}

}  // namespace martlet::profile
