#include "cli/parsing/completion_scripts.h"

#include <fmt/core.h>

#include "shorty/base/text/text.h"

// Each script has the same two parts: a table of what may follow each command's path, such as
// `shorty user add`, and a walk along the typed words that finds the path.

namespace shorty::cli {
namespace {

struct Candidate {
  std::string word;
  std::string help;
};

/// What may be typed after a command's path.
struct Level {
  std::string path;
  std::vector<Candidate> commands;
  std::vector<Candidate> options;
  /// Each option that takes a value, then that value's name.
  std::vector<std::string> values;
  std::string operand;
};

void add_levels(const Command& command, const Level& parent, std::vector<Level>& levels) {
  Level level{.path = parent.path.empty() ? command.name : parent.path + ' ' + command.name,
              .operand = command.operand};
  for (const Command& subcommand : command.subcommands)
    level.commands.push_back({subcommand.name, subcommand.summary});
  for (const Option& option : command.options) {
    std::vector<std::string> words{"--" + option.name};
    if (option.letter != 0) words.push_back({'-', option.letter});
    for (const std::string& word : words) {
      level.options.push_back({word, option.help});
      if (option.value.empty()) continue;
      const std::string value = option.value == "DIR" ? "FILE" : option.value;
      level.values.insert(level.values.end(),
                          {word, option.choices.empty() ? value : join(option.choices, "|")});
    }
  }
  levels.push_back(level);
  for (const Command& subcommand : command.subcommands) add_levels(subcommand, level, levels);
}

std::vector<Level> levels_of(const Command& program) {
  std::vector<Level> levels;
  add_levels(program, {}, levels);
  return levels;
}

/// As one word in any of the three shells, which differ on a backslash inside quotes.
std::string shell_words(std::string_view text) {
  std::string result = "'";
  for (const char c : text) {
    result += c == '\'' || c == '\\' ? fmt::format("'\\{}'", c) : std::string(1, c);
  }
  return result + '\'';
}

std::string shell_words(const std::vector<std::string>& texts) {
  std::vector<std::string> words;
  words.reserve(texts.size());
  for (const std::string& text : texts) words.push_back(shell_words(text));
  return join(words, " ");
}

/// Each with its help after `separator`, unless that is empty.
std::string shell_words(const std::vector<Candidate>& candidates, const std::string& separator) {
  std::vector<std::string> texts;
  texts.reserve(candidates.size());
  for (const auto& [word, help] : candidates)
    texts.push_back(separator.empty() ? word : fmt::format("{}{}{}", word, separator, help));
  return shell_words(texts);
}

/// The table, in the syntax that bash and zsh share.
std::string enter_function(const Command& program, const std::string& separator) {
  std::string cases;
  for (const Level& level : levels_of(program)) {
    cases +=
        fmt::format("    {})\n      next=({})\n      flags+=({})\n", shell_words(level.path),
                    shell_words(level.commands, separator), shell_words(level.options, separator));
    cases += fmt::format("      values+=({})\n      operand={} ;;\n", shell_words(level.values),
                         shell_words(level.operand));
  }
  return "_shorty_enter() {\n  case $1 in\n" + cases +
         "    *) return 1 ;;\n  esac\n  level=$1\n}\n";
}

constexpr const char* kBashWalk = R"sh(
_shorty() {
  local level operand value='' typed=$2 word at i
  local -a next=() flags=() values=() offers=()
  _shorty_enter shorty
  for ((at = 1; at < COMP_CWORD; at++)); do
    word=${COMP_WORDS[at]}
    # Readline cuts --db=FILE into three words.
    if [[ $word == = ]]; then
      continue
    elif [[ -n $value ]]; then
      value=''
    elif [[ $word == -* ]]; then
      for ((i = 0; i < ${#values[@]}; i += 2)); do
        [[ ${values[i]} != "$word" ]] || value=${values[i + 1]}
      done
    else
      _shorty_enter "$level $word"
    fi
  done
  if [[ -z $value && $typed == -* ]]; then
    offers=("${flags[@]}")
  elif [[ -z $value && ${#next[@]} -gt 0 ]]; then
    offers=("${next[@]}")
  elif [[ ${value:-$operand} == *FILE* ]]; then
    compopt -o default
  elif [[ $value == *'|'* && $value != *[[:upper:]]* ]]; then
    IFS='|' read -ra offers <<<"$value"
  fi
  COMPREPLY=()
  for word in "${offers[@]}"; do
    [[ $word != "$typed"* ]] || COMPREPLY+=("$word")
  done
}
complete -F _shorty shorty
)sh";

constexpr const char* kZshWalk = R"sh(
_shorty() {
  local level operand value word
  local -a next flags values
  _shorty_enter shorty
  for word in "${(@)words[2,CURRENT-1]}"; do
    if [[ -n $value ]]; then
      value=''
    elif [[ $word == -* ]]; then
      (( ${values[(Ie)$word]} )) && value=${values[${values[(Ie)$word]}+1]}
    else
      _shorty_enter "$level $word"
    fi
  done
  if [[ -z $value && $PREFIX == --*=* ]]; then
    word=${PREFIX%%=*}
    (( ${values[(Ie)$word]} )) || return 1
    value=${values[${values[(Ie)$word]}+1]}
    compset -P 1 '*='
  fi
  if [[ -z $value && $PREFIX == -* ]]; then
    _describe option flags
  elif [[ -z $value && $#next -gt 0 ]]; then
    _describe command next
  elif [[ ${value:-$operand} == *FILE* ]]; then
    _files
  elif [[ $value == *'|'* && $value != *[[:upper:]]* ]]; then
    compadd -- ${(s:|:)value}
  else
    _message -- "${value:-${operand:-no more arguments}}"
  fi
}

# Loaded from fpath at the first Tab, or sourced.
if [[ $funcstack[1] == _shorty ]]; then _shorty "$@"; else compdef _shorty shorty; fi
)sh";

constexpr const char* kFishWalk = R"sh(
function __shorty_offers
    set -l level; set -l operand; set -l value; set -l next; set -l flags; set -l values
    __shorty_enter shorty
    for word in (commandline -opc)[2..]
        if test -n "$value"
            set value
        else if string match -q -- '-*' $word
            set -l at (contains -i -- $word $values); and set value $values[(math $at + 1)]
        else
            __shorty_enter "$level $word"
        end
    end
    set -l typed (commandline -ct)
    set -l prefix ''
    if test -z "$value"; and set -l parts (string match -r -- '^(--[^=]+)=(.*)' "$typed")
        set -l at (contains -i -- $parts[2] $values); or return
        set value $values[(math $at + 1)]
        set prefix $parts[2]=
        set typed $parts[3]
    end
    if test -z "$value"; and string match -q -- '-*' "$typed"
        printf '%s\n' $flags
    else if test -z "$value"; and set -q next[1]
        printf '%s\n' $next
    else if string match -q -- '*FILE*' (printf '%s\n' $value $operand)[1]
        printf '%s\n' $prefix(__fish_complete_path "$typed")
    else if string match -qr -- '^[^A-Z]+\|[^A-Z]+$' "$value"
        printf '%s\n' $prefix(string split -- '|' $value)
    end
end
complete -c shorty -f -a '(__shorty_offers)'
)sh";

}  // namespace

std::string bash_completion(const Command& program) {
  return enter_function(program, "") + kBashWalk;
}

std::string zsh_completion(const Command& program) {
  return "#compdef shorty\n\n" + enter_function(program, ":") + kZshWalk;
}

std::string fish_completion(const Command& program) {
  std::string script = "function __shorty_enter --no-scope-shadowing\n    switch $argv[1]\n";
  for (const Level& level : levels_of(program)) {
    script += fmt::format("        case {}\n", shell_words(level.path));
    for (const std::string& setting :
         {"next " + shell_words(level.commands, "\t"),
          "-a flags " + shell_words(level.options, "\t"), "-a values " + shell_words(level.values),
          "operand " + shell_words(level.operand)}) {
      script += fmt::format("            set {}\n", setting);
    }
  }
  return script + "        case '*'\n            return\n    end\n    set level $argv[1]\nend\n" +
         kFishWalk;
}

}  // namespace shorty::cli
