#include "report/snippet.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cctype>
#include <tuple>

#include "report/text.hpp"

namespace heddle::report {
namespace {

struct Span {
  std::size_t begin;
  std::size_t end;
};

bool isNamePart(char byte) {
  const auto code = static_cast<unsigned char>(byte);
  return std::isalnum(code) != 0 || byte == '_' || code >= 0x80;
}

// The end of the names, members, subscripts and calls that run from `at` towards the right.
std::size_t skipOperand(std::string_view line, std::size_t at) {
  for (int depth = 0; at < line.size(); at++) {
    const std::string_view rest = line.substr(at);
    if (rest[0] == '(' || rest[0] == '[') {
      depth++;
    } else if (depth > 0) {
      if (rest[0] == ')' || rest[0] == ']') depth--;
    } else if (rest.starts_with("->") || rest.starts_with("::")) {
      at++;
    } else if (!isNamePart(rest[0]) && rest[0] != '.') {
      break;
    }
  }
  return at;
}

// The start of those that end at `at`.
std::size_t skipOperandBackwards(std::string_view line, std::size_t at) {
  for (int depth = 0; at > 0; at--) {
    const std::string_view head = line.substr(0, at);
    if (head.back() == ')' || head.back() == ']') {
      depth++;
    } else if (depth > 0) {
      if (head.back() == '(' || head.back() == '[') depth--;
    } else if (head.ends_with("->") || head.ends_with("::")) {
      at--;
    } else if (!isNamePart(head.back()) && head.back() != '.') {
      break;
    }
  }
  return at;
}

// Debug information gives one column: a member's name, an assignment's operator or the start of a
// call. This widens it to the operand that a reader would point at.
Span spanAt(std::string_view line, std::uint32_t column) {
  constexpr std::string_view kBlanks = " \t";
  constexpr std::string_view kOperators = "=+-*/%&|^<>";
  const std::size_t first = std::min(line.find_first_not_of(kBlanks), line.size());
  if (column <= first || column > line.size()) {
    return {first, std::max(first, line.find_last_not_of(kBlanks) + 1)};
  }
  const std::size_t at = column - 1;
  if (isNamePart(line[at])) return {skipOperandBackwards(line, at), skipOperand(line, at)};
  const std::size_t afterOperator = std::min(line.find_first_not_of(kOperators, at), line.size());
  const std::string_view symbol = line.substr(at, afterOperator - at);
  const bool isStep = symbol == "++" || symbol == "--";
  const std::size_t operandEnd = skipOperand(line, afterOperator);
  if (at > first && (symbol.ends_with('=') || (isStep && operandEnd == afterOperator))) {
    const std::size_t end = line.find_last_not_of(kBlanks, at - 1) + 1;
    std::size_t begin = skipOperandBackwards(line, end);
    while (begin > first && line[begin - 1] == '*') begin--;
    if (begin < end) return {begin, end};
  }
  return {at, std::max(operandEnd, at + 1)};
}

// Cuts a very long line down to the part around `column`, which it moves to match.
void shorten(std::string& line, std::uint32_t& column) {
  constexpr std::size_t kReach = 60;
  const auto startOfCharacter = [&](std::size_t at) {
    while (at > 0 && at < line.size() && (line[at] & 0xc0) == 0x80) at--;
    return at;
  };
  const std::size_t centre = std::min<std::size_t>(column, line.size());
  const std::size_t end = startOfCharacter(centre + kReach);
  if (end < line.size()) line.replace(end, std::string::npos, " ...");
  if (centre <= kReach) return;
  const std::size_t begin = startOfCharacter(centre - kReach);
  constexpr std::string_view kCut = "... ";
  line.replace(0, begin, kCut);
  column = static_cast<std::uint32_t>(centre - begin + kCut.size());
}

class SnippetWriter {
 public:
  SnippetWriter(std::size_t margin, Palette paint) : margin_(margin), paint_(paint) {}

  void heading(const SourcePosition& position) {
    const std::string column = position.column == 0 ? "" : fmt::format(":{}", position.column);
    text_ += fmt::format("{:{}}{} {}:{}{}\n", "", margin_, paint_(Tone::Margin, "-->"),
                         printable(position.file), position.line, column);
    rule();
    shownLine_ = 0;
  }

  void rule() { text_ += gutter("") + "\n"; }

  void label(const Label& label, char mark, Tone tone) {
    std::optional<std::string> line = readLine(label.position);
    std::string words = printable(label.text);
    if (label.traceLine != 0) words = fmt::format("({}) {}", label.traceLine, words);
    if (!line) {
      text_ +=
          fmt::format("{} {}\n", gutter(std::to_string(label.position.line)), paint_(tone, words));
      return;
    }
    constexpr std::size_t kLongestLine = 400;
    const bool isLong = line->size() > kLongestLine;
    std::uint32_t column = label.position.column;
    if (isLong) shorten(*line, column);
    if (isLong || label.position.line != shownLine_) {
      if (shownLine_ != 0 && label.position.line > shownLine_ + 1) {
        text_ += paint_(Tone::Margin, "...") + "\n";
      }
      shownLine_ = label.position.line;
      text_ += fmt::format("{} {}\n", gutter(std::to_string(shownLine_)), printable(*line));
    }
    const Span span = spanAt(*line, column);
    const std::size_t indent = widthOf(printable(line->substr(0, span.begin)));
    const std::size_t width = widthOf(printable(line->substr(span.begin, span.end - span.begin)));
    std::string remark(std::max<std::size_t>(width, 1), mark);
    if (!words.empty()) remark += " " + words;
    text_ += fmt::format("{} {}{}\n", gutter(""), std::string(indent, ' '), paint_(tone, remark));
  }

  void edit(const Edit& edit) {
    const std::string number =
        paint_(Tone::Margin, fmt::format("{:>{}}", edit.position.line, margin_));
    text_ += fmt::format("{} {}\n", number, paint_(Tone::Bad, "- " + printable(edit.before)));
    text_ += fmt::format("{} {}\n", number, paint_(Tone::Good, "+ " + printable(edit.after)));
  }

  [[nodiscard]] const std::string& text() const { return text_; }

 private:
  [[nodiscard]] std::string gutter(const std::string& number) const {
    return paint_(Tone::Margin, fmt::format("{:>{}} |", number, margin_));
  }

  std::size_t margin_;
  Palette paint_;
  std::uint32_t shownLine_ = 0;
  std::string text_;
};

}  // namespace

std::size_t marginOf(const Finding& finding) {
  std::uint32_t greatest = 10;
  for (const Label& label : finding.labels) greatest = std::max(greatest, label.position.line);
  for (const Edit& edit : finding.edits) greatest = std::max(greatest, edit.position.line);
  return std::to_string(greatest).size();
}

std::string drawSnippets(const std::vector<Label>& labels, std::size_t margin, Tone tone,
                         Palette paint) {
  SnippetWriter writer(margin, paint);
  std::vector<std::string_view> shownFiles;
  for (const Label& first : labels) {
    const std::string& file = first.position.file;
    if (!first.position.isKnown() || std::ranges::count(shownFiles, file) > 0) continue;
    shownFiles.emplace_back(file);

    std::vector<const Label*> inFile;
    for (const Label& label : labels) {
      if (label.position.isKnown() && label.position.file == file) inFile.push_back(&label);
    }
    std::ranges::sort(inFile, {}, [](const Label* label) {
      return std::tuple(label->position.line, label->traceLine, label);
    });
    writer.heading(first.position);
    for (const Label* label : inFile) {
      const bool isPrimary = label == labels.data();
      writer.label(*label, isPrimary ? '^' : '-', isPrimary ? tone : Tone::Margin);
    }
    writer.rule();
  }
  return writer.text();
}

std::string drawEdits(const std::vector<Edit>& edits, std::size_t margin, Palette paint) {
  SnippetWriter writer(margin, paint);
  std::string_view file;
  for (const Edit& edit : edits) {
    if (edit.position.file != file) writer.heading({edit.position.file, edit.position.line});
    file = edit.position.file;
    writer.edit(edit);
  }
  return writer.text();
}

}  // namespace heddle::report
