#include "compile/rust_libraries.hpp"

#include <fmt/core.h>
#include <llvm/Object/Archive.h>
#include <llvm/Object/ObjectFile.h>
#include <llvm/Support/xxhash.h>

#include <fstream>

#include "compile/cache.hpp"
#include "compile/codegen.hpp"
#include "compile/error.hpp"
#include "compile/libraries/rust_census.hpp"
#include "compile/passes/pipeline.hpp"
#include "compile/rustc.hpp"
#include "compile/source_hash.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

template <typename T>
T orFail(llvm::Expected<T> result, const fs::path& rlib) {
  if (result) return std::move(*result);
  throw BuildError(fmt::format("cannot take the bitcode out of `{}`: {}", rlib.string(),
                               toString(result.takeError())));
}

// Either the member is bitcode, or it is machine code with the bitcode in a section.
llvm::MemoryBufferRef bitcodeIn(llvm::MemoryBufferRef member, const fs::path& rlib) {
  if (llvm::identify_magic(member.getBuffer()) == llvm::file_magic::bitcode) return member;
  const auto object = orFail(llvm::object::ObjectFile::createObjectFile(member), rlib);
  for (const llvm::object::SectionRef& section : object->sections()) {
    if (orFail(section.getName(), rlib) == ".llvmbc") {
      return {orFail(section.getContents(), rlib), rlib.native()};
    }
  }
  throw BuildError(
      fmt::format("`{}` holds code that has no bitcode, so Heddle cannot check it; build it with "
                  "-Cembed-bitcode=yes",
                  rlib.string()));
}

// An rlib's name holds a hash of the compiler that built it. Size and time catch a local rebuild.
std::string keyFor(const std::vector<fs::path>& rlibs) {
  std::string identity = fmt::format("{} {}", kSourceHash, LLVM_VERSION_STRING);
  for (const fs::path& rlib : rlibs) {
    std::error_code ignored;  // reading the file will say what is wrong
    identity += fmt::format(" {} {} {}", rlib.filename().string(), file_size(rlib, ignored),
                            last_write_time(rlib, ignored).time_since_epoch().count());
  }
  return fmt::format("rust-std-{:016x}", llvm::xxh3_64bits(identity));
}

// The models of a library's parts rely on each other, so all must apply, or the library is refused.
// Much of it is generic or inline, and shows only in a program.
void requireRecognised(const llvm::Module& library, const fs::path& folder) {
  ModuleSet modules;
  modules.addCompiled(compileRustProbe(folder));
  llvm::Module& probe = modules.joined();
  instrument(probe, *targetFor(probe));
  if (const std::optional<std::string> part = findUnrecognisedPart(library, probe)) {
    throw BuildError(fmt::format(
        "Heddle does not recognise {} in this toolchain's standard library; use Rust {}", *part,
        kKnownRelease));
  }
}

struct Rlib {
  explicit Rlib(const fs::path& path)
      : file(orFail(llvm::errorOrToExpected(llvm::MemoryBuffer::getFile(path.string())), path)) {
    const auto archive = orFail(llvm::object::Archive::create(*file), path);
    std::vector<llvm::object::Archive::Child> members;
    llvm::Error error = llvm::Error::success();
    for (const auto& member : archive->children(error)) members.push_back(member);
    if (error) orFail<bool>(std::move(error), path);
    for (const auto& member : members) {
      const llvm::StringRef name = orFail(member.getName(), path);
      if (name.starts_with("lib.rmeta") || name.ends_with(".dwo")) continue;
      (name.ends_with(".rcgu.o") ? rustCode : bundledCode)
          .push_back(orFail(member.getMemoryBufferRef(), path));
    }
  }

  std::unique_ptr<llvm::MemoryBuffer> file;
  std::vector<llvm::MemoryBufferRef> rustCode;
  std::vector<llvm::MemoryBufferRef> bundledCode;
};

}  // namespace

void addRustLibrary(ModuleSet& modules, const fs::path& rlib) {
  const Rlib content(rlib);
  for (const auto& members : {content.rustCode, content.bundledCode}) {
    for (const llvm::MemoryBufferRef member : members) modules.addPrebuilt(bitcodeIn(member, rlib));
  }
}

std::vector<fs::path> addNeededParts(ModuleSet& modules, const fs::path& rlib,
                                     const fs::path& folder) {
  Rlib content(rlib);
  for (llvm::MemoryBufferRef& member : content.rustCode) member = bitcodeIn(member, rlib);
  modules.addNeededParts(content.rustCode);
  std::vector<fs::path> objects;
  for (const llvm::MemoryBufferRef member : content.bundledCode) {
    objects.push_back(folder / fmt::format("{}-{}.o", rlib.stem().string(), objects.size()));
    if (!(std::ofstream(objects.back()) << std::string_view(member.getBuffer()) << std::flush)) {
      throw BuildError(fmt::format("cannot write `{}`", objects.back().string()));
    }
  }
  return objects;
}

fs::path instrumentedStandardLibrary(const std::vector<fs::path>& rlibs, const fs::path& cache,
                                     const fs::path& scratch) {
  return cached(cache, scratch, keyFor(rlibs), [&](const fs::path& object) {
    ModuleSet modules;
    for (const fs::path& rlib : rlibs) addRustLibrary(modules, rlib);
    modules.addCompiled(compileRustSupport(scratch / "rust-support"));
    llvm::Module& module = modules.joined();
    const auto target = targetFor(module);
    instrument(module, *target);
    requireRecognised(module, scratch / "rust-probe");
    emitObject(module, *target, object);
  });
}

}  // namespace heddle::compile
