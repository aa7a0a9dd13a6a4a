// The report for people.
#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cctype>

#include "report/chart_text.hpp"
#include "report/fix_text.hpp"
#include "report/history_table.hpp"
#include "report/print.hpp"
#include "report/snippet.hpp"
#include "report/text.hpp"
#include "report/trace_table.hpp"

namespace heddle::report {
namespace {

constexpr std::size_t kProseWidth = 100;
constexpr std::size_t kMostFrames = 12;
constexpr std::size_t kMostOutputLines = 40;

Tone toneOf(Verdict verdict) {
  if (verdict == Verdict::Ok) return Tone::Good;
  return isBug(verdict) || verdict == Verdict::Error ? Tone::Bad : Tone::Warning;
}

// Joins `pieces` with spaces into lines whose text starts at column `indent`. The caller has
// already written that much of the first line, or `lead` if that is more.
std::string flow(const std::vector<std::string>& pieces, std::size_t indent, std::size_t lead = 0) {
  std::string text;
  std::size_t column = std::max(indent, lead);
  for (const std::string& piece : pieces) {
    if (!text.empty()) {
      const bool fits = column + 1 + widthOf(piece) <= kProseWidth;
      text += fits ? " " : "\n" + std::string(indent, ' ');
      column = fits ? column + 1 : indent;
    }
    text += piece;
    column += widthOf(piece);
  }
  return text + "\n";
}

std::string wrap(std::string_view sentence, std::size_t indent, std::size_t lead = 0) {
  std::string text = printable(sentence);
  std::ranges::replace(text, ' ', '\n');
  const std::vector<std::string_view> words = linesOf(text);
  return flow({words.begin(), words.end()}, indent, lead);
}

std::string drawHeadline(const Finding& finding, Palette paint) {
  std::string tag(nameOf(finding.verdict));
  if (isBug(finding.verdict)) tag = fmt::format("error[{}]", tag);
  std::string text = paint(toneOf(finding.verdict), tag) + ": ";
  bool isFirst = true;
  for (const std::string_view line : linesOf(finding.message)) {
    text += (isFirst ? paint(Tone::Strong, printable(line)) : printable(line)) + "\n";
    isFirst = false;
  }
  return isFirst ? text + "\n" : text;
}

// The user's own frames, innermost first, and then the thread.
std::vector<std::string> describeStack(const StackTrace& stack) {
  const bool hasOwn = !std::ranges::all_of(stack.frames, &Frame::library);
  std::vector<std::string> pieces;
  for (const Frame& frame : stack.frames) {
    if (frame.library && hasOwn) continue;
    const std::string place =
        frame.position.isKnown() ? fmt::format(" ({})", fileAndLine(frame.position)) : "";
    pieces.push_back(printable(frame.function + place));
  }
  if (pieces.size() > kMostFrames) {
    // Deep recursion: keep the innermost frames and the outermost one.
    const std::size_t cut = pieces.size() - (kMostFrames - 1);
    const auto last = pieces.erase(pieces.begin() + kMostFrames - 2, pieces.end() - 1);
    pieces.insert(last, fmt::format("... {} ...", counted(cut, "more frame")));
  }
  pieces.push_back(fmt::format("T{}", stack.thread));
  if (stack.started.isKnown()) {
    pieces.back() += ", started at " + printable(fileAndLine(stack.started));
  }
  for (std::size_t index = 1; index < pieces.size(); index++) pieces[index].insert(0, "<- ");
  return pieces;
}

std::string drawNotes(const Finding& finding, std::size_t margin, Palette paint) {
  const std::string bullet = std::string(margin + 1, ' ') + paint(Tone::Margin, "=") + " ";
  std::size_t roleWidth = 0;
  for (const StackTrace& stack : finding.stacks) {
    roleWidth = std::max(roleWidth, stack.role.size() + 2);
  }
  std::string text;
  for (const StackTrace& stack : finding.stacks) {
    text += bullet + padded(printable(stack.role) + ":", roleWidth) +
            flow(describeStack(stack), margin + 3 + roleWidth);
  }
  for (const std::string& note : finding.notes) text += bullet + wrap(note, margin + 3);
  return text;
}

std::string drawOutput(const std::string& output, Palette paint) {
  const std::vector<std::string_view> lines = linesOf(output);
  const std::size_t first = lines.size() - std::min(lines.size(), kMostOutputLines);
  std::string text = paint(Tone::Strong, "the program's output in this execution");
  if (first > 0) {
    text += fmt::format(" (the last {} of {})", kMostOutputLines, counted(lines.size(), "line"));
  }
  text += ":\n";
  for (std::size_t index = first; index < lines.size(); index++) {
    text += fmt::format("  {} {}\n", paint(Tone::Margin, "|"), printable(lines[index]));
  }
  return text;
}

std::string drawFix(const Fix& fix, Palette paint) {
  constexpr std::array kTags = {"verified fix", "fix, not verified in full",
                                "no fix by memory orders", "no fix by memory orders"};
  const Tone tone = fix.status == Fix::Status::Verified ? Tone::Good : Tone::Warning;
  const std::string_view tag = kTags[static_cast<std::size_t>(fix.status)];
  return paint(tone, tag) + ": " + wrap(fix.summary, 5, tag.size() + 2) + drawChanges(fix, paint);
}

std::string drawAdvice(const Finding& finding, std::size_t margin, Palette paint) {
  std::string text;
  for (const std::string& sentence : finding.why) {
    text += (text.empty() ? paint(Tone::Strong, "why") + ": " : "     ") + wrap(sentence, 5);
  }
  // A fix that was checked takes the place of a guess.
  if (!finding.fix || finding.fix->changes.empty()) {
    if (!finding.help.empty()) text += paint(Tone::Good, "help") + ": " + wrap(finding.help, 6);
    text += drawEdits(finding.edits, margin, paint);
  }
  return finding.fix ? text + drawFix(*finding.fix, paint) : text;
}

std::string drawAssumptions(const Result& result, Palette paint) {
  std::string text;
  for (const Assumption& assumption : result.assumptions) {
    // Assumptions about the whole program only leave out executions, so they do not weaken a bug
    // that was found.
    if (isBug(result.verdict) && !assumption.position.isKnown()) continue;
    const std::string place =
        assumption.position.isKnown() ? fmt::format(" ({})", fileAndLine(assumption.position)) : "";
    text += paint(Tone::Warning, "assuming") + ": " + wrap(assumption.text + place, 10);
  }
  return text;
}

std::string drawSummary(const Result& result, Palette paint) {
  std::string model(nameOf(result.model));
  for (char& letter : model) letter = static_cast<char>(std::toupper(letter));
  const std::string under = result.protocol ? "" : " under " + model;
  std::string counts = counted(result.executions, "complete execution");
  if (result.blocked > 0) counts += fmt::format(" ({} blocked)", grouped(result.blocked));
  if (result.stateSearch) counts = counted(result.stateSearch->states, "state");

  const auto line = [&](std::string_view word, const std::string& rest) {
    return fmt::format("{}: {}\n", paint(toneOf(result.verdict), word), rest);
  };
  if (result.verdict == Verdict::Ok && result.stateSearch && result.model != MemoryModel::Sc) {
    return line("OK", fmt::format("{}robust against {}, with no race or failed assertion, in {}",
                                  result.stateSearch->isObservational ? "observationally " : "",
                                  model, counts));
  }
  if (result.verdict == Verdict::Ok) {
    return line("OK", fmt::format("no bug{} in {}", under, counts));
  }
  if (result.verdict == Verdict::Incomplete) {
    return line("INCOMPLETE",
                fmt::format("no bug{} in {}, but the search was cut short", under, counts));
  }
  const bool isFirst = result.executions + result.blocked == 0 && !result.stateSearch;
  const std::string when = isFirst ? "in the first execution" : "after " + counts;
  if (result.verdict == Verdict::Unsupported) {
    return line("UNSUPPORTED", fmt::format("the search{} had to stop {}", under, when));
  }
  if (result.isReplayed) {
    return line("FAILED", fmt::format("{}{}, replayed from its checkpoint without a search",
                                      phraseOf(result.verdict), under));
  }
  return line("FAILED", fmt::format("{}{}, found {}", phraseOf(result.verdict), under, when));
}

}  // namespace

std::string toTerminal(const Result& result, bool colour) {
  const Palette paint{colour};
  std::string text;
  const auto addParagraph = [&](const std::string& paragraph) {
    if (!text.empty() && !paragraph.empty()) text += '\n';
    text += paragraph;
  };
  if (result.litmus) {
    for (const std::string_view line : linesOf(result.litmus->listing)) {
      text += printable(line) + "\n";
    }
  }
  for (const Finding& finding : result.findings) {
    const std::size_t margin = marginOf(finding);
    addParagraph(drawHeadline(finding, paint) +
                 drawSnippets(finding.labels, margin, toneOf(finding.verdict), paint) +
                 drawNotes(finding, margin, paint));
    // With a history, the reasons are about the calls, and the steps only show how they came about.
    const bool isAboutCalls = finding.verdict == Verdict::NotLinearizable;
    if (finding.chart) addParagraph(drawChart(*finding.chart, paint));
    if (finding.history) addParagraph(drawHistory(*finding.history, paint));
    if (isAboutCalls) addParagraph(drawAdvice(finding, margin, paint));
    if (!finding.trace.lines.empty()) {
      addParagraph(
          drawTrace(finding.history ? withPositions(finding.trace) : finding.trace, paint));
    }
    if (!finding.output.empty()) addParagraph(drawOutput(finding.output, paint));
    if (!isAboutCalls) addParagraph(drawAdvice(finding, margin, paint));
  }
  if (const std::optional<Fix>& weaker = result.relaxation) {
    addParagraph(paint(Tone::Good, "relax") + ": " + wrap(weaker->summary + '.', 5, 7) +
                 drawChanges(*weaker, paint));
  }
  if (result.verdict != Verdict::Error) {
    addParagraph(drawAssumptions(result, paint) + drawSummary(result, paint));
  }
  for (const std::string& remark : result.remarks) text += printable(remark) + "\n";
  return text;
}

}  // namespace heddle::report
