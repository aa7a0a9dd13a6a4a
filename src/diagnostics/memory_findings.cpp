// Races, bad accesses, bad frees and leaks.
#include <fmt/format.h>

#include <algorithm>

#include "diagnostics/causes.hpp"
#include "diagnostics/findings.hpp"
#include "report/text.hpp"
#include "runtime/memory/blocks.hpp"

namespace heddle::runtime {
namespace {

using report::counted;

constexpr std::size_t kMostLeakSites = 5;

struct Verb {
  const char* plain;
  const char* does;
  const char* done;
};

Verb verbOf(const Point& point) {
  if (point.frees) return {"free", "frees", "freed"};
  return point.writes ? Verb{"write", "writes", "written"} : Verb{"read", "reads", "read"};
}

bool isVariable(const std::optional<Region>& region) {
  return region && region->storage != Region::Storage::Heap;
}

std::string placeOf(DiagnosticContext& context, const Point& point) {
  return context.names().place(point.address, point.frees ? 0 : point.size);
}

// For a headline: "`ring[2].turn`" or "byte 8 of a 24-byte block".
std::string subjectOf(DiagnosticContext& context, const Point& point) {
  const std::optional<Region> region = regionAt(point.address);
  if (!region) return fmt::format("address {:#x}", point.address);
  if (isVariable(region)) return fmt::format("`{}`", placeOf(context, point));
  const std::string block =
      fmt::format("{} block (`{}`)", report::sized(region->size), context.names().nameOf(*region));
  const auto offset = static_cast<std::int64_t>(point.address - region->begin);
  const bool isWhole =
      offset == 0 && (point.frees || point.size == 0 || point.size == region->size);
  return isWhole ? block : fmt::format("byte {} of {}", offset, block);
}

std::string traceLineOf(DiagnosticContext& context, const Point& point) {
  const std::string place = placeOf(context, point);
  if (point.atomic) return (point.writes ? "store " : "load ") + place;
  return fmt::format("{} {}", verbOf(point).plain, place);
}

// "T1 writes 4 bytes", "T0 frees it".
std::string actOf(const Point& point, bool isRelease) {
  const std::string thread = nameOf(point.thread);
  if (isRelease) {
    return thread + (isVariable(regionAt(point.address)) ? " leaves its scope" : " frees it");
  }
  return fmt::format("{} {} {}", thread, verbOf(point).does, counted(point.size, "byte"));
}

void showRacer(DiagnosticContext& context, const Point& point, LineNumber line,
               report::Finding& finding) {
  const char* manner = point.atomic ? ", atomically" : ", not atomically";
  showPoint(context, point, verbOf(point).plain, line,
            actOf(point, point.frees) + (point.frees ? "" : manner), finding);
}

// A value in a register has no address, but a read just before, on its line, is likely its origin.
std::optional<StepIndex> readJustBefore(DiagnosticContext& context, const Point& point) {
  for (StepIndex index = context.steps().size(); index-- > 0;) {
    const TraceStep& step = context.steps()[index];
    if (step.thread != point.thread) continue;
    const bool isOnLine =
        fileAndLine(context.positionOf(step.stack)) == fileAndLine(context.positionOf(point.stack));
    return isOnLine && step.what == TraceStep::What::Read ? std::optional(index) : std::nullopt;
  }
  return {};
}

std::string describeOverrun(const Point& point, const std::optional<Region>& region) {
  if (!region) return "outside every variable and block";
  if (point.address < region->begin) {
    return counted(region->begin - point.address, "byte") + " before the start";
  }
  const Address end = region->begin + region->size;
  if (point.address + point.size <= end) {
    return "outside its container's elements (if that is intended, --allow array-index)";
  }
  if (point.address == end) return "just past the end";
  if (point.address > end) return counted(point.address - end, "byte") + " past the end";
  return fmt::format("{} of them past the end", point.address + point.size - end);
}

// Such a fault comes before the access. Its point is the whole array, if that is known.
bool isBadIndex(const Fault& fault) {
  return fault.verdict == Verdict::OutOfBounds && !fault.message.empty();
}

struct Wording {
  std::string message;
  std::string act;     // under the source line
  std::string line;    // in the trace, if the step never took place
  std::string remark;  // after that line
};

Wording wordingOf(DiagnosticContext& context, const Fault& fault) {
  Point point = fault.point;
  point.frees |= fault.verdict == Verdict::DoubleFree || fault.verdict == Verdict::InvalidFree;
  const std::string thread = nameOf(point.thread);
  if (fault.verdict == Verdict::Uninitialised && point.address == 0) {
    return {"a value that was never initialised is used", thread + " uses it here",
            "use an uninitialised value", ""};
  }
  if (isBadIndex(fault)) {
    if (point.address == 0)
      return {fault.message, thread + " asks here", "ask for a missing element", ""};
    const std::string array = subjectOf(context, point);
    return {fault.message, fmt::format("{} reaches outside {}", thread, array),
            "reach outside " + placeOf(context, point), ""};
  }
  const std::optional<Region> region = regionAt(point.address);
  const std::string subject = subjectOf(context, point);
  const std::string line = traceLineOf(context, point);
  const std::string act = actOf(point, false);
  const char* done = verbOf(point).done;
  switch (fault.verdict) {
    case Verdict::UseAfterFree:
      return {fmt::format("{} is {} after {}", subject, done,
                          isVariable(region) ? "its life has ended" : "it was freed"),
              act, line, isVariable(region) ? "gone" : "freed"};
    case Verdict::DoubleFree:
      return {subject + " is freed twice", thread + " frees it again", line, "freed"};
    case Verdict::InvalidFree:
      if (!fault.message.empty()) return {fault.message, thread + " frees it", line, "mismatched"};
      return {fmt::format("{} is freed, but is not {}", subject,
                          region && !isVariable(region) ? "where the block starts" : "on the heap"),
              thread + " frees it", line, "not a heap block"};
    case Verdict::OutOfBounds:
      return {fmt::format("{} is {}, but lies out of bounds", subject, done),
              fmt::format("{}, {}", act, describeOverrun(point, region)), line, "out of bounds"};
    default:
      return {subject + " is used, but was never initialised", thread + " uses it here", line,
              "uninitialised"};
  }
}

}  // namespace

void explainRace(DiagnosticContext& context, const Fault& fault, const Point& earlier,
                 report::Finding& finding) {
  const Point& later = fault.point;
  // The narrower access names the bytes in dispute best.
  const bool earlierIsNarrower = !earlier.frees && (later.frees || earlier.size < later.size);
  const std::string subject = subjectOf(context, earlierIsNarrower ? earlier : later);
  const std::string_view first = verbOf(earlier).done;
  const std::string_view second = verbOf(later).done;
  const std::string acts = first == second ? fmt::format("{} by two threads", first)
                                           : fmt::format("{} and {}", first, second);
  finding.message = fmt::format("{} is {} with nothing to order the two", subject, acts);

  const Cause cause = Cause::ofRace(context, earlier, later);
  Focus focus;
  focus.add(earlier);
  focus.add(later);
  cause.addTo(focus, context);
  Narration narration(context, arrangeTimeline(context, later.traceStep), focus);
  const LineNumber earlierLine = narration.include(earlier, traceLineOf(context, earlier));
  const LineNumber laterLine = narration.include(later, traceLineOf(context, later));
  narration.remark(laterLine, fmt::format("races with ({})", earlierLine));

  showRacer(context, later, laterLine, finding);
  showRacer(context, earlier, earlierLine, finding);
  std::ranges::reverse(finding.stacks);
  cause.explainRace(context, narration, earlierLine, laterLine, finding);
  if (finding.help.empty()) {
    finding.help = earlier.frees || later.frees
                       ? "let the memory go only after the other thread is done with it"
                       : "hold one mutex around both accesses, or make both atomic";
  }
  finding.trace = narration.finish();
}

void explainBadAccess(DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  const Wording wording = wordingOf(context, fault);
  finding.message = wording.message;

  const bool isInRegister = fault.verdict == Verdict::Uninitialised && fault.point.address == 0;
  const std::optional<StepIndex> lastRead =
      isInRegister ? readJustBefore(context, fault.point) : std::nullopt;
  const std::optional<Region> region = regionAt(fault.point.address);
  std::optional<StepIndex> allocation;
  std::optional<Point> release = fault.other;
  if (region && !isVariable(region)) allocation = context.allocationOf(*region);
  if (const auto step =
          region && region->dead && !release ? context.freeOf(*region) : std::nullopt) {
    release = context.pointOf(*step);
  }

  const Timeline timeline = arrangeTimeline(context, fault.point.traceStep);
  const Cause cause = Cause::ofOutcome(context, timeline, {fault.point});
  Focus focus;
  focus.add(fault.point);
  focus.add(allocation);
  focus.add(lastRead);
  if (release) focus.add(*release);
  cause.addTo(focus, context);
  Narration narration(context, timeline, focus);
  const LineNumber releaseLine = release ? narration.include(*release, actOf(*release, true)) : 0;
  const LineNumber line = narration.include(fault.point, wording.line);
  if (!wording.remark.empty()) {
    narration.remark(line,
                     wording.remark + (release ? fmt::format(" since ({})", releaseLine) : ""));
  }

  const bool frees = fault.verdict == Verdict::DoubleFree || fault.verdict == Verdict::InvalidFree;
  const char* role = frees ? "free" : verbOf(fault.point).plain;
  showPoint(context, fault.point, isInRegister || isBadIndex(fault) ? "use" : role, line,
            wording.act, finding);
  if (release) {
    showPoint(context, *release, isVariable(region) ? "ended" : "freed", releaseLine,
              actOf(*release, true), finding);
  }
  if (allocation) {
    const Point point = context.pointOf(*allocation);
    showPoint(context, point, kAllocated, narration.numberOf(*allocation),
              fmt::format("{} allocates {}", nameOf(point.thread), counted(point.size, "byte")),
              finding);
  }
  if (lastRead) {
    const Point read = context.pointOf(*lastRead);
    narration.remark(narration.numberOf(*lastRead), "probably never written");
    finding.notes.push_back(fmt::format("the last thing that this line read is `{}`, at ({})",
                                        placeOf(context, read), narration.numberOf(*lastRead)));
  }
  if (fault.verdict == Verdict::UseAfterFree && region &&
      region->storage == Region::Storage::Local) {
    finding.why.emplace_back(
        "A local ends with its block or function, but a pointer to it was kept.");
    finding.notes.emplace_back(
        "with --allow local-scope, a local lives until its function returns");
  }
  cause.explainOutcome(context, narration, finding);
  if (isBadIndex(fault)) {
    finding.notes.emplace_back("--allow array-index declares such accesses intended");
  }
  if (fault.verdict == Verdict::InvalidFree && !fault.message.empty()) {
    finding.help =
        "release the block in the way that it was allocated, or declare the mismatch intended with "
        "--allow mismatched-free";
  }
  finding.trace = narration.finish();
}

void explainLeaks(DiagnosticContext& context, const Fault& fault, report::Finding& finding) {
  struct Site {
    Point first;
    std::uint64_t blocks = 0;
    std::uint64_t bytes = 0;
  };
  std::vector<Site> sites;
  std::uint64_t bytes = 0;
  for (const Region& region : fault.leaks) {
    bytes += region.size;
    const std::optional<StepIndex> step = context.allocationOf(region);
    if (!step) continue;
    const CallStack& stack = context.steps()[*step].stack;
    auto site =
        std::ranges::find_if(sites, [&](const Site& at) { return at.first.stack == stack; });
    if (site == sites.end()) site = sites.insert(site, {.first = context.pointOf(*step)});
    site->blocks++;
    site->bytes += region.size;
  }
  finding.message = fault.leaks.size() == 1
                        ? report::sized(bytes) + " block is never freed"
                        : fmt::format("{}, {} in all, are never freed",
                                      counted(fault.leaks.size(), "block"), counted(bytes, "byte"));
  if (sites.size() > kMostLeakSites) {
    finding.notes.push_back(fmt::format(
        "{} not shown", counted(sites.size() - kMostLeakSites, "more allocation site")));
    sites.resize(kMostLeakSites);
  }

  Focus focus;
  for (const Site& site : sites) focus.add(site.first);
  Narration narration(context, arrangeTimeline(context, std::nullopt), focus);
  for (const Site& site : sites) {
    const LineNumber line = narration.include(site.first, "allocate");
    narration.remark(line, "never freed");
    const std::string blocks = site.blocks == 1 ? "" : " in " + counted(site.blocks, "block");
    showPoint(context, site.first, kAllocated, line,
              fmt::format("{} allocates {}{}", nameOf(site.first.thread),
                          counted(site.bytes, "byte"), blocks),
              finding);
  }
  finding.trace = narration.finish();
}

}  // namespace heddle::runtime
