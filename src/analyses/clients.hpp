// The small programs on which a data structure is checked.
#pragma once

#include <cstdint>
#include <stdexcept>
#include <vector>

namespace heddle::analyses {

constexpr std::uint32_t kMostConcurrentCalls = 16;
constexpr std::uint32_t kMostSetUpCalls = 16;

struct Client {
  static constexpr std::uint8_t kSetUp = 0xff;  // in place of a thread

  struct Call {
    std::uint16_t operation = 0;
    std::uint8_t thread = kSetUp;
    std::uint8_t id = 0;  // what an adapter inserts
    bool operator==(const Call&) const = default;
  };

  std::vector<Call> calls;  // those that fill the structure, and then each thread's in turn
  std::uint32_t setUp = 0;  // how many calls fill the structure
  std::uint32_t threads = 0;
};

struct ClientBounds {
  std::uint32_t threads = 0;
  std::uint32_t calls = 0;  // of each thread
  std::uint32_t operations = 0;
  std::vector<std::vector<std::uint16_t>> setUps;
};

struct TooManyClients : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Every client within the bounds, fewest calls first. Clients that differ only in the order of
// their threads count as one. That loses nothing unless the structure tells its threads apart.
[[nodiscard]] std::vector<Client> generateClients(const ClientBounds& bounds);

// Gives the calls of `inserting` the ids from 0: in every order if a client has no more than
// `mostShuffled`, and else in rising order.
[[nodiscard]] std::vector<Client> assignIds(std::vector<Client> clients, std::uint16_t inserting,
                                            std::size_t mostShuffled);

}  // namespace heddle::analyses
