// Processes that work for a coordinator, and the messages between them.
//
// The coordinator sends a lease only to an idle worker, and gets one report for it. It may also
// send an empty message, which asks for the report at once and is ignored if that has been sent.
#pragma once

#include <optional>
#include <string>

namespace heddle::workers {

// A worker's end.
class Link {
 public:
  virtual ~Link() = default;
  [[nodiscard]] virtual bool hasMessage() = 0;
  // Waits. Gives nothing once the worker is dismissed.
  [[nodiscard]] virtual std::optional<std::string> receive() = 0;
  virtual void send(const std::string& message) = 0;
};

// The coordinator's end. Destroying it dismisses the workers.
class WorkerPool {
 public:
  struct Message {
    std::size_t worker;
    std::optional<std::string> bytes;  // none if the worker has died
  };

  virtual ~WorkerPool() = default;
  // Starts the workers that it can. Returns how many there are, numbered from 0.
  virtual std::size_t hire() = 0;
  [[nodiscard]] virtual bool mayGrow() const = 0;
  virtual void send(std::size_t worker, const std::string& message) = 0;
  // Gives nothing after that long, or sooner on a signal.
  [[nodiscard]] virtual std::optional<Message> receive(double seconds) = 0;
};

}  // namespace heddle::workers
