// The one file that compiles CLI11.
#include "cli/parse.h"

#include <CLI/CLI.hpp>
#include <algorithm>

#include "base/build_info.h"
#include "base/text.h"
#include "db/source.h"

namespace martlet::cli {
namespace {

using Words = std::vector<std::string>;

constexpr const char* summary =
    "Ask a database a question; get an answer that can be checked, a question back, or a refusal.";
// No word of a command line can hold a NUL. Put before a value, it keeps CLI11 from reading SQL that opens with a
// comment as a flag, or "[a,b]" as two values.
constexpr char value_mark = '\0';

// -o, --output or --output=anything, but not "-1", "-" or "-- a comment".
bool is_flag(std::string_view word) {
  const std::string_view name = word.substr(0, word.find('='));
  const std::size_t dashes = name.find_first_not_of('-');
  const auto in_name = [](char c) { return is_ascii_letter(c) || is_digit(c) || std::string_view("-_./").contains(c); };
  return (dashes == 1 || dashes == 2) && is_ascii_letter(name[dashes]) && std::ranges::all_of(name, in_name);
}

std::string unmarked(const std::string& word) { return word.starts_with(value_mark) ? word.substr(1) : word; }
std::string shown(const std::string& word) { return in_quotes(db::without_secrets(word)); }
std::string last_name(const Option& option) { return split(option.names, ',').back(); }
std::string first_word(const std::string& name) { return name.substr(0, name.find(' ')); }

// Those whose names have two words, of which this is the first.
std::vector<Command> group_of(const std::string& word, std::vector<Command> commands) {
  std::erase_if(commands, [&](const Command& command) { return !command.name.starts_with(word + ' '); });
  return commands;
}

const Option* find_option(const std::vector<Command>& commands, const std::string& flag) {
  for (const Command& command : commands) {
    for (const Option& option : command.options) {
      if (std::ranges::contains(split(option.names, ','), flag)) return &option;
    }
  }
  return nullptr;
}

// Takes the first word that is neither a flag nor a flag's value.
std::optional<std::string> take_word(Words& words, const std::vector<Command>& commands) {
  for (std::size_t i = 0; i < words.size(); ++i) {
    if (!is_flag(words[i])) {
      std::string name = std::move(words[i]);
      words.erase(words.begin() + i);
      return name;
    }
    const Option* option = find_option(commands, words[i]);
    const auto is_next = [&](const Command& command) {
      return i + 1 < words.size() && std::ranges::contains(split(command.name, ' '), words[i + 1]);
    };
    // What follows a flag that nobody knows is taken for its value, unless it is a command.
    const bool has_value =
        option != nullptr ? !option->value.empty() : !words[i].contains('=') && std::ranges::none_of(commands, is_next);
    if (has_value) ++i;
  }
  return std::nullopt;
}

// Takes a second word too where the two name a command, or where the first alone names none.
std::optional<std::string> take_command_name(Words& words, const std::vector<Command>& commands) {
  auto first = take_word(words, commands);
  const auto group = group_of(first.value_or(""), commands);
  if (group.empty()) return first;
  Words rest = words;
  const auto second = take_word(rest, group);
  if (!second) return first;
  std::string both = cat(*first, ' ', *second);
  const auto is_known = [&](const std::string& name) { return std::ranges::contains(commands, name, &Command::name); };
  if (is_known(*first) && !is_known(both)) return first;
  words = std::move(rest);
  return both;
}

// "--note=x\nSELECT 1" has a flag's shape, and is SQL unless some command has that flag.
bool opens_with_comment(const std::string& word, const std::vector<Command>& commands) {
  return word.contains('\n') && find_option(commands, word.substr(0, word.find('='))) == nullptr;
}

Result<Words> marked(const Words& words, const std::vector<Command>& commands) {
  Words out;
  bool only_values = false;
  for (const std::string& word : words) {
    if (word == "--" && !std::exchange(only_values, true)) continue;
    if (only_values || !is_flag(word) || opens_with_comment(word, commands)) {
      out.push_back(value_mark + word);
    } else if (const auto equals = word.find('='); equals != std::string::npos) {
      out.push_back(word.substr(0, equals));
      const Option* option = find_option(commands, out.back());
      if (option != nullptr && option->value.empty()) return bad_input(cat(out.back(), " takes no value"));
      out.push_back(value_mark + word.substr(equals + 1));
    } else {
      out.push_back(word);
    }
  }
  return out;
}

std::string examples_text(const Words& examples) {
  return cat(examples.empty() ? "" : "EXAMPLES:\n  ", join(examples, "\n  "));
}

void set_footer(CLI::App& app, const std::string& text) {
  app.get_formatter()->enable_footer_formatting(false);
  app.get_formatter()->enable_description_formatting(false);
  app.footer(text);
}

// It is written here because CLI11 takes no name with a space in it.
std::string command_list(const std::vector<Command>& commands) {
  constexpr std::size_t name_width = 27;
  std::string text = "COMMANDS:\n";
  for (const Command& command : commands) {
    const std::string padding(name_width - std::min(name_width, command.name.size()), ' ');
    text += cat("  ", command.name, padding, ' ', command.summary, '\n');
  }
  return text + '\n';
}

Words first_examples(const std::vector<Command>& commands) {
  Words examples;
  for (const Command& command : commands) {
    if (!command.examples.empty()) examples.push_back(command.examples.front());
  }
  return examples;
}

std::string group_help(const std::string& word, const std::vector<Command>& group) {
  return cat("martlet ", word, " COMMAND [OPTIONS]\n\n", command_list(group), examples_text(first_examples(group)),
             "\n\nRun `martlet ", word, " COMMAND --help` for a command's options.\n");
}

std::string program_help(const std::vector<Command>& commands) {
  CLI::App app(summary, "martlet");
  app.add_flag("--version", "Print the version and exit");
  app.usage("martlet COMMAND [OPTIONS]");
  set_footer(app, cat(command_list(commands), examples_text(first_examples(commands)),
                      "\n\nRun `martlet COMMAND --help` for a command's options.\n"
                      "Exit status: 0 done; 1 refused, asked back or a check not met; 2 bad call or bad file;\n"
                      "3 the database or model failed; 130 interrupted."));
  return app.help();
}

void declare(CLI::App& app, const Option& option) {
  if (option.value.empty() && is_flag(last_name(option))) {
    app.add_flag(option.names)->description(option.help);
    return;
  }
  const std::string choices = option.choices.empty() ? "" : ": " + list_of(option.choices, "or");
  CLI::Option* added = app.add_option(option.names)->description(option.help + choices);
  added->option_text(is_flag(last_name(option)) ? option.value : " ")->take_all();
  if (option.repeats && !is_flag(last_name(option))) added->expected(0, -1)->allow_extra_args();
}

std::unexpected<Error> unexpected_word(const Command& command, const std::string& word) {
  if (!is_flag(word)) {
    return bad_input(
        cat("unexpected argument ", shown(unmarked(word)), " for ", command.name, "; text with spaces goes in quotes"));
  }
  Words flags{"--help"};
  for (const Option& option : command.options) {
    if (is_flag(last_name(option))) flags.push_back(last_name(option));
  }
  auto near = nearest(word, flags, 1);
  const std::string hint = near.empty() ? cat("; see `martlet ", command.name, " --help`") : "";
  return bad_input(cat("unknown flag ", word, " for ", command.name, hint), {}, std::move(near));
}

Result<Words> values_of(const Option& option, const Words& results) {
  const std::string name = last_name(option);
  if (option.value.empty() && is_flag(name)) return Words();
  if (results.size() > 1 && !option.repeats) return bad_input(cat(name, " is given more than once"));
  Words values;
  for (const std::string& result : results) {
    if (is_flag(result))
      return bad_input(cat(name, " needs a value; for one that starts with a dash, write ", name, "=VALUE"));
    const std::string& value = values.emplace_back(unmarked(result));
    if (option.choices.empty() || std::ranges::contains(option.choices, value)) continue;
    return bad_input(cat(name, " takes ", list_of(option.choices, "or"), ", not ", shown(value)), {},
                     nearest(value, option.choices, 1));
  }
  return values;
}

Result<Arguments> arguments_of(CLI::App& app, const Command& command, Words words) {
  std::ranges::reverse(words);  // as CLI11 takes them
  const std::string last = words.empty() ? "" : words.front();
  try {
    app.allow_extras()->parse(words);
  } catch (const CLI::ArgumentMismatch&) {
    return bad_input(cat(last, " needs a value"));
  } catch (const CLI::ParseError& error) {
    return bad_input(error.what());
  }
  // A mistyped flag leaves its value over too, and is the cause.
  if (const Words extra = app.remaining(); !extra.empty()) {
    const auto flag = std::ranges::find_if(extra, is_flag);
    return unexpected_word(command, flag != extra.end() ? *flag : extra.front());
  }
  Arguments arguments;
  for (const Option& option : command.options) {
    const std::string name = last_name(option);
    const Words& results = app.get_option(name)->results();
    if (!results.empty()) arguments.given[name] = TRY(values_of(option, results));
    if (results.empty() && option.required) {
      return bad_input(cat(command.name, " needs ", is_flag(name) ? name : upper(name), "; see `martlet ", command.name,
                           " --help`"));
    }
  }
  return arguments;
}

std::unexpected<Error> unknown_command(const std::string& name, const std::vector<Command>& commands) {
  const auto group = group_of(first_word(name), commands);
  Words names;
  for (const Command& command : group.empty() ? commands : group) {
    std::string known = group.empty() ? first_word(command.name) : command.name;
    if (!std::ranges::contains(names, known)) names.push_back(std::move(known));
  }
  auto near = nearest(name, names, 1);
  const std::string hint = near.empty() ? cat("; the commands are ", list_of(names, "and")) : "";
  return bad_input(cat("unknown command ", shown(name), hint), {}, std::move(near));
}

}  // namespace

Result<std::variant<Invocation, std::string>> parse(Words words, const std::vector<Command>& commands) {
  auto name = take_command_name(words, commands);
  const bool help_command = name == "help";
  if (help_command) name = take_command_name(words, commands);
  const auto command = std::ranges::find(commands, name.value_or(""), &Command::name);
  // The command's own meaning of a flag comes before any other's.
  std::vector<Command> own_first = commands;
  if (command != commands.end()) own_first.insert(own_first.begin(), *command);
  words = TRY(marked(words, own_first));
  const bool wants_help = help_command || std::ranges::contains(words, "--help") || std::ranges::contains(words, "-h");
  if (std::ranges::contains(words, "--version")) return cat("martlet ", version(), '\n');
  if (!name && wants_help) return program_help(commands);
  if (!name) {
    const std::string first = words.empty() ? "" : unmarked(words.front());
    return bad_input("no command was given; `martlet --help` lists them", {},
                     nearest(first, Words{"--help", "--version"}, 1));
  }
  const auto group = group_of(*name, commands);
  if (command == commands.end() && !group.empty()) return group_help(*name, group);
  if (command == commands.end()) return unknown_command(*name, commands);

  CLI::App app(command->summary, "martlet " + command->name);
  for (const Option& option : command->options) declare(app, option);
  set_footer(app, (group.empty() ? "" : command_list(group)) + examples_text(command->examples));
  if (wants_help) return app.help();
  Arguments arguments = TRY(arguments_of(app, *command, std::move(words)));
  return Invocation{*command, std::move(arguments)};
}

}  // namespace martlet::cli
