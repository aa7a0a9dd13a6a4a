#include "options/settings.hpp"

#include <gtest/gtest.h>

namespace heddle {
namespace {

TEST(Settings, SurviveTheJourney) {
  const Settings sent{
      .search = {.model = MemoryModel::Tso, .reduce = false, .timeoutSeconds = 0.1, .maxEvents = 9},
      .leaks = true,
      .unroll = ~std::uint64_t{0},
      .format = Format::Json,
      .dotFile = "a=b\nleaks=false\\n\xff"};
  const Settings received = decodeSettings(encodeSettings(sent));
  EXPECT_EQ(received.search.model, MemoryModel::Tso);
  EXPECT_FALSE(received.search.reduce);
  EXPECT_EQ(received.search.timeoutSeconds, 0.1);
  EXPECT_EQ(received.search.maxEvents, 9U);
  EXPECT_EQ(received.format, Format::Json);
  EXPECT_EQ(received.unroll, sent.unroll);
  EXPECT_TRUE(received.leaks);
  EXPECT_EQ(received.dotFile, sent.dotFile);
}

TEST(Settings, KeepTheirDefaults) {
  const Settings settings = decodeSettings("model=sc");
  EXPECT_EQ(settings.search.model, MemoryModel::Sc);
  EXPECT_EQ(settings.search.maxEvents, SearchOptions{}.maxEvents);
}

TEST(Settings, RefuseWhatTheyDoNotUnderstand) {
  for (const char* text :
       {"leaks", "leaks=yes", "speed=9", "=1", "model=arm", "unroll=-1", "unroll=1x"}) {
    EXPECT_THROW(static_cast<void>(decodeSettings(text)), std::runtime_error) << text;
  }
}

}  // namespace
}  // namespace heddle
