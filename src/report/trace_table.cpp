#include "report/trace_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "report/text.hpp"

namespace heddle::report {
namespace {

constexpr std::size_t kPageWidth = 120;
constexpr std::size_t kGap = 3;
// A row has one entry, so a long entry can run on under its neighbours' titles. Columns narrow
// towards this width before they are given up.
constexpr std::size_t kNarrowestColumn = 16;
constexpr std::size_t kWidestColumn = 36;

struct Column {
  std::string title;
  std::size_t width = 0;  // of the title or the longest entry
  std::size_t indent = 0;
};

using Columns = std::map<std::uint32_t, Column>;

Columns measure(const Trace& trace) {
  Columns columns;
  for (const Trace::Line& line : trace.lines) {
    Column& column = columns[line.thread];
    const auto thread = std::ranges::find(trace.threads, line.thread, &Trace::Thread::id);
    column.title =
        printable(threadTitle(line.thread, thread == trace.threads.end() ? "" : thread->function));
    column.width = std::max({column.width, widthOf(column.title), widthOf(printable(line.text))});
  }
  return columns;
}

// Sets the indents, and returns whether the columns fit in `room`.
bool arrange(Columns& columns, std::size_t room) {
  for (std::size_t limit = kWidestColumn; limit >= kNarrowestColumn; limit--) {
    std::size_t indent = 0;
    std::size_t right = 0;
    for (auto& [thread, column] : columns) {
      column.indent = indent;
      right = std::max(right, indent + column.width);
      indent += std::max(widthOf(column.title), std::min(column.width, limit)) + kGap;
    }
    if (right <= room) return true;
  }
  return false;
}

}  // namespace

std::string drawTrace(const Trace& trace, Palette paint) {
  Columns columns = measure(trace);
  const std::size_t numberWidth = std::to_string(trace.lines.size()).size() + 4;
  const std::string margin(numberWidth + 2, ' ');
  const bool sideBySide = arrange(columns, kPageWidth - margin.size());

  std::string text = paint(Tone::Strong, "what happened");
  if (trace.lines.size() < trace.steps) {
    text += fmt::format(" ({} of {} shown)", trace.lines.size(), counted(trace.steps, "step"));
  }
  text += ":\n";

  std::string titles;
  std::size_t titleWidth = 0;
  for (const auto& [thread, column] : columns) {
    titles = padded(titles, column.indent) + column.title;
    titleWidth = std::max(titleWidth, widthOf(column.title));
  }
  if (sideBySide) text += margin + paint(Tone::Strong, titles) + "\n";

  std::size_t number = 0;
  for (const Trace::Line& line : trace.lines) {
    if (line.skippedBefore > 0) {
      const std::string gap = fmt::format("... {} ...", counted(line.skippedBefore, "more step"));
      text += margin + paint(Tone::Faint, gap) + "\n";
    }
    const Column& column = columns[line.thread];
    text += fmt::format(
        "{}  {}{}\n",
        paint(Tone::Margin, fmt::format("{:>{}}", fmt::format("({})", ++number), numberWidth)),
        sideBySide ? std::string(column.indent, ' ') : padded(column.title, titleWidth + 2),
        printable(line.text));
  }
  return text;
}

}  // namespace heddle::report
