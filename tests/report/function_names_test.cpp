#include "diagnostics/function_names.hpp"

#include <gtest/gtest.h>

namespace heddle::runtime {
namespace {

TEST(FunctionNames, LoseWhatTheSourceLineAlreadyTells) {
  EXPECT_EQ(readableFunction("worker"), "worker");
  EXPECT_EQ(readableFunction("Pool::run(void (*)(int)) const"), "Pool::run");
  EXPECT_EQ(readableFunction("main::$_0::operator()() const"), "main::$_0::operator()");
  EXPECT_EQ(readableFunction("app::main::_$u7b$$u7b$closure$u7d$$u7d$::h0123456789abcdef"),
            "app::main::{{closure}}");
  EXPECT_EQ(readableFunction("_$LT$a..B$u20$as$u20$c..D$GT$::drop::h0123456789abcdef"),
            "<a::B as c::D>::drop");
  EXPECT_EQ(readableFunction("app::_$ufc$ber_$u8a08$::h0123456789abcdef"), "app::über_計");
}

TEST(FunctionNames, ShortenToATitle) {
  EXPECT_EQ(unqualified("worker"), "worker");
  EXPECT_EQ(unqualified("void pool::run<std::pair<int, int>>"), "run");
  EXPECT_EQ(unqualified("main::$_0::operator()"), "closure");
  EXPECT_EQ(unqualified("app::main::{{closure}}"), "closure");
}

}  // namespace
}  // namespace heddle::runtime
