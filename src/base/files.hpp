// Files, pipes and the descriptors that own them.
//
// Every descriptor made here is closed by exec, so that no child holds a pipe open by accident.
// Those that make one throw std::system_error.
#pragma once

#include <filesystem>
#include <ios>
#include <string>
#include <string_view>
#include <utility>

namespace heddle {

class Descriptor {
 public:
  Descriptor() = default;
  explicit Descriptor(int number) : number_(number) {}
  Descriptor(Descriptor&& other) noexcept : number_(std::exchange(other.number_, -1)) {}
  Descriptor& operator=(Descriptor other) noexcept {
    std::swap(number_, other.number_);
    return *this;
  }
  ~Descriptor();

  // Negative if there is no file.
  [[nodiscard]] int number() const { return number_; }
  // A path by which other processes can open the file, while this one holds it.
  [[nodiscard]] std::string path() const;
  // Lets the program that this process becomes keep the descriptor, and returns its path there.
  [[nodiscard]] std::string keepAcrossExec() const;

 private:
  int number_ = -1;
};

struct Pipe {
  Descriptor reader;
  Descriptor writer;
};

// `flags` are those of pipe2, for both ends.
[[nodiscard]] Pipe makePipe(int flags = 0);
[[nodiscard]] std::pair<Descriptor, Descriptor> makeSocketPair();
// A file that is on no disk, and goes when its last descriptor does.
[[nodiscard]] Descriptor makeMemoryFile();

// Appends all that can be read. Returns false if the descriptor does not block and more may come.
bool readToEnd(const Descriptor& file, std::string& text);

// Empty if the file cannot be read.
[[nodiscard]] std::string readFile(const std::filesystem::path& path);
// Throws std::system_error, with a message for the user.
void writeFile(const std::filesystem::path& path, std::string_view text,
               std::ios::openmode mode = std::ios::trunc);

}  // namespace heddle
