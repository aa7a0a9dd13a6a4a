#include "report/history_table.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <filesystem>
#include <map>

#include "report/text.hpp"

namespace heddle::report {
namespace {

constexpr std::size_t kGap = 4;

// The cells of one thread, by tick. A call that nothing overlaps takes one row.
std::map<std::uint32_t, std::string> cellsOf(const History& history, std::uint32_t thread) {
  std::map<std::uint32_t, std::string> cells;
  for (const History::Call& call : history.calls) {
    if (call.thread != thread) continue;
    const std::string text = printable(call.call);
    const std::string result = printable(call.result);
    if (call.isFinished && call.end == call.begin + 1) {
      cells[call.begin] = result.empty() ? text : fmt::format("{} -> {}", text, result);
      continue;
    }
    cells[call.begin] = text;
    cells[call.end] = !call.isFinished ? "`-- unfinished"
                      : result.empty() ? "`-> done"
                                       : "`-> " + result;
  }
  return cells;
}

bool isUnderWay(const History& history, std::uint32_t thread, std::uint32_t tick) {
  return std::ranges::any_of(history.calls, [&](const History::Call& call) {
    return call.thread == thread && call.begin < tick && tick < call.end;
  });
}

}  // namespace

std::string drawHistory(const History& history, Palette paint) {
  std::map<std::uint32_t, std::string> rows;
  std::map<std::uint32_t, std::map<std::uint32_t, std::string>> columns;
  for (const History::Call& call : history.calls) {
    for (const auto& [tick, cell] : columns[call.thread] = cellsOf(history, call.thread))
      rows[tick];
  }
  std::string titles;
  std::size_t indent = 0;
  for (const auto& [thread, cells] : columns) {
    titles = padded(titles, indent) + threadTitle(thread, "");
    std::size_t width = 0;
    for (auto& [tick, row] : rows) {
      const auto cell = cells.find(tick);
      if (cell == cells.end() && !isUnderWay(history, thread, tick)) continue;
      const std::string text = cell != cells.end() ? cell->second : "|";
      row = padded(row, indent);
      row += text;
      width = std::max(width, widthOf(text));
    }
    indent += width + kGap;
  }
  std::string text =
      fmt::format("{}, on {}:\n", paint(Tone::Strong, "the client"), printable(history.before));
  if (rows.empty()) return text + "    no thread has made a call yet\n";
  text += "    " + paint(Tone::Strong, titles) + "\n";
  for (const auto& [tick, row] : rows) text += "    " + row + "\n";
  if (!history.after.empty()) text += "  it ends with " + printable(history.after) + "\n";
  return text;
}

Trace withPositions(Trace trace) {
  for (Trace::Line& line : trace.lines) {
    if (!line.position.isKnown()) continue;
    line.text +=
        fmt::format("  [{}:{}]", std::filesystem::path(line.position.file).filename().string(),
                    line.position.line);
  }
  return trace;
}

}  // namespace heddle::report
