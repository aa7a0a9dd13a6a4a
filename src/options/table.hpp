// The rows of table.def as values. The command lines, the encoding of Settings and the comparison
// of saved files all walk them, and the man pages and completions follow from the command lines.
#pragma once

#include <span>
#include <variant>

#include "options/settings.hpp"

namespace heddle::options {

// What a saved file may rely on only while the setting stays the same.
enum class Decides : std::uint8_t {
  // Which executions the program has. Every saved file depends on it, which is the safe default.
  Behaviour,
  // Which of them are searched. A resume file or a shard depends on it. A checkpoint does not,
  // since a failing execution stays one however it was found.
  Coverage,
  Nothing,
};

// A command takes whole groups. Each has a heading in the help.
enum class Group : std::uint8_t {
  None,  // the setting has no flag
  Search,
  Workers,  // of one search; a suite has a `-j` of its own
  Limits,
  LargeSearches,  // for one search, and so not for a suite
  Fixes,
  Output,
  Executions,  // output about the executions of one search
  Clients,
  Requirements,
};

// How a flag is read.
enum class Form : std::uint8_t {
  ByType,      // a switch, a number above 0, a text or the name of a choice
  FromZero,    // a number that may be 0
  Off,         // a switch that sets the member to false or 0
  OutputFile,  // a path that must be writable
  Allowances,  // names from kAllowances
  Shard,       // I/N
};

template <typename... Types>
struct MemberTypes {
  using Pointer = std::variant<Types*...>;
  using ConstPointer = std::variant<const Types*...>;
};
using Member =
    MemberTypes<bool, std::uint32_t, std::uint64_t, double, std::string, MemoryModel, Format>;

struct Option {
  Member::Pointer (*memberOf)(Settings& settings);
  Member::ConstPointer (*valueIn)(const Settings& settings);
  std::string_view key;  // in the encoding; empty for a member's second flag
  Decides decides = Decides::Behaviour;
  Group group = Group::None;
  std::string_view flag;  // in CLI11's notation
  Form form = Form::ByType;
  std::string_view value = "N";  // what the help calls the flag's argument, if it has one
  std::string_view help;
  bool showsDefault = false;       // after the help
  bool needsSharedMemory = false;  // so a protocol's `main` does not offer it

  // The member's value, as the encoding has it.
  [[nodiscard]] std::string encode(const Settings& settings) const;
  // Returns whether the text was a valid value.
  [[nodiscard]] bool decode(std::string_view text, Settings& settings) const;
};

[[nodiscard]] std::span<const Option> table();

// The encoding of those settings that differ from `base`'s and that `isWanted` accepts.
[[nodiscard]] std::string encodeChanges(const Settings& settings, const Settings& base,
                                        bool (*isWanted)(const Option&));

}  // namespace heddle::options
