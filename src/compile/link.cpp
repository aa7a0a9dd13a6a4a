#include "compile/link.hpp"

#include <fmt/core.h>

#include <sstream>

#include "compile/built_in/tools.hpp"
#include "compile/cxx_library.hpp"
#include "compile/error.hpp"
#include "compile/process.hpp"
#include "compile/toolchain.hpp"
#include "runtime/core/abi.hpp"

namespace heddle::compile {

namespace fs = std::filesystem;

namespace {

#ifdef __aarch64__
constexpr const char* kLoader = "/lib/ld-linux-aarch64.so.1";
#else
constexpr const char* kLoader = "/lib64/ld-linux-x86-64.so.2";
#endif

// The name lies before the program's code, so its length would move every address, and a checkpoint
// would fit only a Heddle at the same path. The loader ignores the slashes.
std::string paddedRunPath(const fs::path& folder) {
  constexpr std::size_t kLength = 256;
  std::string path = folder.string() + "//";
  path.resize(std::max(path.size(), kLength), '/');
  return path;
}

// Keeps each undefined symbol and where it is first used, without the names of temporary files.
std::string explainFailure(const std::string& output) {
  constexpr std::string_view kUndefined = "undefined symbol: ";
  constexpr std::string_view kReference = ">>> referenced by ";
  std::string symbols;
  bool wantsPlace = false;
  std::istringstream lines(output);
  for (std::string line; std::getline(lines, line);) {
    if (const std::size_t at = line.find(kUndefined); at != std::string::npos) {
      symbols += fmt::format("\n  `{}`", line.substr(at + kUndefined.size()));
      wantsPlace = true;
    } else if (wantsPlace && line.starts_with(kReference)) {
      const std::string place = line.substr(kReference.size());
      symbols += ", used in " + place.substr(0, place.find(" ("));
      wantsPlace = false;
    }
  }
  if (symbols.empty()) return "the program does not link:\n" + output;
  return "the program uses symbols that none of the given files defines:" + symbols;
}

}  // namespace

Command linkCommand(const LinkRequest& request) {
  const fs::path runtime = findRuntimeLibrary();
  const fs::path libc = findLibcFolder();
  const fs::path gcc = findGccFolder();
  const fs::path support = supportFolder();

  Command command{findLinker(), "-o", asArgument(request.executable), "--threads=1", "-O0"};
  const auto add = [&](std::initializer_list<std::string> arguments) {
    command.insert(command.end(), arguments);
  };
  add({fmt::format("--image-base={:#x}", abi::kImageBase), "--dynamic-linker", kLoader,
       "--eh-frame-hdr", "--hash-style=gnu", "-znow", "-znocopyreloc", "-znoexecstack"});
  add({"--version-script", support / "exports.map", "--export-dynamic", "-T",
       support / "foreign_code.ld", "--undefined-version", "--gc-sections", "-znostart-stop-gc",
       "--allow-shlib-undefined"});
  add({"-rpath", paddedRunPath(runtime.parent_path())});
  add({libc / "Scrt1.o", libc / "crti.o", gcc / "crtbeginS.o"});
  for (const fs::path& object : request.objects) add({asArgument(object)});
  if (request.needsCxxLibrary) add({support / "cxx_library.o"});
  add({runtime});
  command.insert(command.end(), request.flags.begin(), request.flags.end());
  const fs::path cxx = request.needsCxxLibrary ? findCxxLibrary(request.compilerFlags).folder : gcc;
  if (cxx != gcc) add({"-L" + cxx.string()});
  add({"-L" + gcc.string(), "-L" + libc.string(), "-L/usr/local/lib", "-L/usr/lib", "-Bdynamic"});
  if (request.needsCxxLibrary) {
    // Like an archive's member, it gives way to the operators in the program's own libraries.
    add({"--start-lib", support / "new_delete.o", "--end-lib"});
    // The one function that support/ replaces without the rest of its archive member.
    add({cxx / "libstdc++.a", "--wrap=_ZNSt13__future_base13_State_baseV211_Make_ready6_M_setEv"});
  }
  // The static libgcc has the arithmetic helpers, which need no model. The unwinder and
  // __emutls_get_address are only in the shared one, and so stay imports.
  add({"-lgcc", "-lm", "-lc", "-l:libgcc_s.so.1", "--as-needed"});
  if (exists(gcc / "libatomic.so")) add({"-latomic"});
  for (const fs::path& archive : request.archives) add({asArgument(archive)});
  add({gcc / "crtendS.o", libc / "crtn.o"});
  return command;
}

void link(const LinkRequest& request) {
  // Most C programs need none of these, and reading them is a third of a small link.
  if (!request.needsCxxLibrary && request.flags.empty() && request.archives.empty()) {
    Command lean = linkCommand(request);
    for (const char* library : {"-lgcc", "-lm", "-latomic"}) std::erase(lean, library);
    if (run(lean, builtInLinker()).succeeded) return;
  }
  const Finished linker = run(linkCommand(request), builtInLinker());
  if (!linker.succeeded) throw BuildError(explainFailure(linker.output));
}

}  // namespace heddle::compile
