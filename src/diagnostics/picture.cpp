// The whole of an execution, for the HTML page. A Narration shows only a part of it.
#include "report/picture.hpp"

#include <algorithm>

#include "diagnostics/edges.hpp"
#include "diagnostics/narration.hpp"

namespace heddle::runtime {
namespace {

using report::Picture;

// A browser lays out this many in about a second.
constexpr std::size_t kMostSteps = 10'000;

bool isUnshown(Operation operation) {
  return operation == Operation::Wake || operation == Operation::SpuriousWakeUp ||
         operation == Operation::SkipRounds || operation == Operation::Internal;
}

bool isLibraryEvent(const DiagnosticContext& context, StepIndex step) {
  const Event* event = context.eventOf(step);
  return event != nullptr && event->action.kind != Kind::End && !event->blocked &&
         !isUnshown(operationOf(*event));
}

}  // namespace

Picture Narration::drawPicture() {
  const std::set<StepIndex> isWorthTelling(worthTelling_.begin(), worthTelling_.end());
  std::vector<StepIndex> steps;
  for (const StepIndex step : timeline_.steps) {
    if (isWorthTelling.contains(step) || isLibraryEvent(context_, step)) steps.push_back(step);
  }

  Picture picture;
  Places places;
  plainWrites_.clear();
  for (const StepIndex& index : steps) {
    const TraceStep& step = context_.steps()[index];
    const LineNumber line = numberOf(index);
    if (line == 0 && static_cast<std::size_t>(&steps.back() - &index) >= kMostSteps) {
      picture.omitted++;
    } else {
      places[index] = picture.steps.size();
      picture.steps.push_back({.thread = indexOf(step.thread),
                               .text = line == 0 ? tell(index) : trace_.lines[line - 1].text,
                               .position = context_.positionOf(step.stack),
                               .traceLine = line,
                               .library = context_.libraryCallOf(index),
                               .isBookkeeping = !isWorthTelling.contains(index)});
    }
    if (step.what == TraceStep::What::Write) plainWrites_[step.address] = index;
  }
  picture.edges = findEdges(context_, timeline_, places);

  // The lines that were appended, for what never took place.
  for (auto line = static_cast<LineNumber>(lineOfStep_.size()); line < trace_.lines.size();
       line++) {
    const report::Trace::Line& told = trace_.lines[line];
    picture.steps.push_back({told.thread, told.text, told.position, line + 1});
  }

  std::set<std::uint32_t> threads;
  for (const Picture::Step& step : picture.steps) threads.insert(step.thread);
  for (const std::uint32_t thread : threads) {
    picture.threads.push_back({thread, context_.functionOf(static_cast<ThreadId>(thread))});
  }
  for (const Namer::Mention& mention : context_.names().mentions()) {
    if (mention.isInvented)
      picture.names.push_back({mention.name, context_.describe(mention.region)});
  }
  return picture;
}

}  // namespace heddle::runtime
