#include <gtest/gtest.h>

#include "report/print.hpp"
#include "report/text.hpp"

namespace heddle::report {
namespace {

#define EXPECT_HAS(text, part) EXPECT_NE((text).find(part), std::string::npos) << (text)

// A result with `text` in every field that can hold the user's bytes.
Result resultSaying(const std::string& text) {
  const SourcePosition position{text, 1, 1};
  const EventRecord event{.kind = "store", .location = text, .value = text, .position = position};
  return {.verdict = Verdict::Race,
          .findings = {{.verdict = Verdict::Race,
                        .message = text,
                        .labels = {{position, text}},
                        .stacks = {{"read", 1, {{text, position}}, position}},
                        .notes = {text},
                        .trace = {{{1, text}}, {{1, text, position}}, 1},
                        .why = {text},
                        .help = text,
                        .edits = {{position, text, text}},
                        .output = text}},
          .assumptions = {{text, position}},
          .graphs = {{.threads = {{0, text, {event}}}}},
          .litmus = LitmusOutcome{.listing = text}};
}

TEST(Text, EscapesAllButVisibleCharacters) {
  EXPECT_EQ(printable("caf\xc3\xa9 \xf0\x9f\xa7\xb5\t."), "caf\xc3\xa9 \xf0\x9f\xa7\xb5    .");
  EXPECT_EQ(printable("\x1b[2J\r\n\x7f"), R"(\x1b[2J\x0d\x0a\x7f)");
  EXPECT_EQ(printable("\xc2\x9b"), R"(\xc2\x9b)");          // a control character beyond ASCII
  EXPECT_EQ(printable("\xe2\x80\xa8"), R"(\xe2\x80\xa8)");  // a line separator
  EXPECT_EQ(printable("\xc0\xaf"), R"(\xc0\xaf)");          // too long a form
  EXPECT_EQ(printable("\xed\xa0\x80"), R"(\xed\xa0\x80)");  // a surrogate
  EXPECT_EQ(printable("\xe2\x82"), R"(\xe2\x82)");          // cut short
}

TEST(Text, NamesAFetchedCrateWithoutItsRegistry) {
  EXPECT_EQ(fileAndLine({"/c/registry/src/mirror-0123456789abcdef/spin-0.9.8/src/lib.rs", 3}),
            "spin-0.9.8/src/lib.rs:3");
  EXPECT_EQ(fileAndLine({"/app/registry/src/users/mod.rs", 3}), "/app/registry/src/users/mod.rs:3");
}

TEST(Printers, PassOnNoControlCharacterOrInvalidByte) {
  const Result result = resultSaying("a\x1b[2J\r\xff");
  for (const std::string& text : {toTerminal(result, false), toJson(result, true),
                                  toListing(result.graphs), toDot(result.graphs)}) {
    EXPECT_HAS(text, "[2J");
    EXPECT_EQ(text.find_first_of("\x1b\r\xff"), std::string::npos) << text;
  }
}

TEST(Printers, DotKeepsTextWithinItsQuotes) {
  EXPECT_HAS(toDot(resultSaying(R"x("\N&lt;)x").graphs), R"x(label="T0 (\"\\N&amp;lt;)";)x");
}

TEST(Printers, DotDrawsTheFailingExecutionAlone) {
  const std::string text = toDot({{}, {.failing = true}});
  EXPECT_HAS(text, "execution_2");
  EXPECT_EQ(text.find("execution_1"), std::string::npos);
}

TEST(Printers, DeepStacksKeepBothEnds) {
  StackTrace stack{.role = "stack"};
  for (int depth = 0; depth < 100; depth++) stack.frames.push_back({"f" + std::to_string(depth)});
  stack.frames.insert(stack.frames.begin(), {.function = "hidden", .library = true});
  const std::string text = toTerminal({.findings = {{.stacks = {stack}}}}, false);
  EXPECT_HAS(text, "stack: f0 <- f1");
  EXPECT_HAS(text, "<- f9 <- ... 89 more frames ...");
  EXPECT_HAS(text, "<- f99");
}

TEST(Printers, ManyThreadsMakeAListInPlaceOfColumns) {
  Trace trace;
  for (std::uint32_t thread = 0; thread < 20; thread++)
    trace.lines.push_back({thread, "load x: 0"});
  const std::string text = toTerminal({.findings = {{.trace = trace}}}, false);
  EXPECT_HAS(text, "(20)  T19  load x: 0\n");
}

}  // namespace
}  // namespace heddle::report
