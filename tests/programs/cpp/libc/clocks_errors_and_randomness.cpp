// expect: ok
#include <cassert>
#include <chrono>
#include <cmath>
#include <ctime>
#include <iomanip>
#include <random>
#include <sstream>
#include <system_error>
#include <thread>

using namespace std::chrono_literals;

int main() {
  std::thread worker([] {
    const auto before = std::chrono::steady_clock::now();
    std::this_thread::sleep_for(1h);
    assert(std::chrono::steady_clock::now() - before >= 1h);
    std::mt19937 engine(std::random_device{}());
    assert(std::isfinite(std::normal_distribution<>{}(engine)));
    try {
      std::stoi("99999999999999999999");
      assert(false);
    } catch (const std::out_of_range&) {
    }
    assert(std::make_error_code(std::errc::invalid_argument).message() == "Invalid argument");
    const std::time_t epoch = 0;
    std::ostringstream out;
    out << std::put_time(std::gmtime(&epoch), "%Y");
    assert(out.str() == "1970");
  });
  worker.join();
  assert(std::thread::hardware_concurrency() >= 1);
}
