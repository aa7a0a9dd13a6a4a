#include "modes/lin/client_run.hpp"

#include "runtime/core/scheduler.hpp"
#include "runtime/memory/atomics.hpp"
#include "runtime/os/model.hpp"
#include "runtime/shims/libc/lifecycle.hpp"
#include "runtime/shims/libc/system.hpp"

namespace heddle::runtime::lin {
namespace {

const RunState<ClientRun> state;
const PerThread<RunList<char>> texts;
const CheckState<const Rehearsal*> wanted;

std::uint32_t endOfText() { return static_cast<std::uint32_t>(texts->size()); }

// The report shows the client itself, and not its number.
std::size_t chooseUnseen(std::size_t count) {
  const auto tag = static_cast<std::uint8_t>(Operation::Internal);
  return static_cast<std::size_t>(
      perform({.operand = count, .kind = Kind::Choice, .tag = tag}).value);
}

void traceCall(TraceStep::What what, std::size_t call) {
  if (!machine.tracing || call < state->client->setUp) return;
  trace().steps.push_back({.what = what,
                           .thread = machine.id,
                           .event = machine.execution->currentOf(machine.id),
                           .size = call - state->client->setUp});
}

void makeCall(std::size_t index, bool onModel = false) {
  // All calls have one call stack here, and must not pass for the rounds of one loop.
  Thread& self = *machine.self;
  self.idleSite = 0;

  ClientRun::Call& call = state->calls[index];
  call = {
      .span = {machine.id, machine.step}, .result = {machine.id, endOfText()}, .hasBegun = true};
  traceCall(TraceStep::What::Call, index);
  state->subject->perform(state->client->calls[index], onModel);
  traceCall(TraceStep::What::Return, index);
  call.span.end = machine.step;
  call.result.end = endOfText();
  call.hasReturned = true;
}

// Every run has the same random numbers, which would hide that results depend on
// them. So a client of one thread is also run with others.
void varySurroundings() {
  constexpr std::uint32_t kVariants = 4;
  const std::uint32_t variant = static_cast<std::uint32_t>(chooseUnseen(kVariants));
  if (variant == 0) return;
  skipRandomNumbers(variant);
}

void* runThread(void* number) {
  const Client& client = *state->client;
  if (client.threads == 1) varySurroundings();
  for (std::size_t index = client.setUp; index < client.calls.size(); index++) {
    if (client.calls[index].thread == addressOf(number)) makeCall(index);
  }
  return nullptr;
}

// Each call is still made by its own thread, since a structure may keep something for each.
void* rehearseThread(void* number) {
  const Client& client = *state->client;
  const Address turn = (machine.thread(state->owner).handle() + 1) | kSecondWord;
  std::uint32_t made = 0;
  for (const std::uint8_t index : (*wanted)->sequence) {
    if (index < client.setUp) continue;
    if (client.calls[index].thread == addressOf(number)) {
      accessHidden(turn, once(loadOf(4, Order::Acquire, Operation::Internal), Test::Equal, made));
      makeCall(index);
      accessHidden(turn, storeOf(4, made + 1, Order::Release, Operation::Internal));
    }
    made++;
  }
  return nullptr;
}

void runThreadsOfClient(void* (*routine)(void*)) {
  ClientRun& run = *state;
  for (std::size_t index = 0; index < run.client->setUp; index++) makeCall(index);
  run.isOwnerAlone = false;
  // Different arguments keep them from being symmetric, which their ids would not allow.
  for (std::uint32_t number = 0; number < run.client->threads; number++) {
    Thread& thread = spawnThread(routine, pointerTo(number));
    thread.function = 0;
    run.threads[number] = thread.id;
  }
  for (std::uint32_t number = 0; number < run.client->threads; number++) {
    joinThread(machine.thread(run.threads[number]));
  }
  run.isOwnerAlone = true;
}

bool isRehearsedHere() {
  return *wanted != nullptr &&
         (!(*wanted)->place || *(*wanted)->place == std::pair(machine.id, machine.step));
}

// Whether the running thread fills or inspects a structure, or runs it as the reference.
bool isUndisturbed() {
  return state.isUsed() && state->client != nullptr &&
         (*wanted != nullptr || (state->isOwnerAlone && state->owner == machine.id));
}

}  // namespace

void runSomeClient(const Plan& plan, const Subject& subject) {
  if (!machine.concurrent) leaveStartUp();
  if (state->client != nullptr) unsupported("a check of a data structure within another");
  const Step choice = machine.step;
  const bool rehearses = isRehearsedHere();
  const Client* client = rehearses ? (*wanted)->client : nullptr;
  if (!rehearses) {
    const std::size_t count = plan.clients.size();
    const std::size_t chosen = chooseUnseen(count + (plan.adapter ? 0 : 1));
    if (chosen == count) return;
    client = &plan.clients[chosen];
  }
  ClientRun& run = *state;
  run = {.plan = &plan,
         .client = client,
         .subject = &subject,
         .owner = machine.id,
         .choice = choice,
         .isOwnerAlone = true};
  const bool onModel = rehearses && plan.hasModel;
  if (onModel) {
    for (const std::uint8_t index : (*wanted)->sequence) makeCall(index, true);
  } else {
    runThreadsOfClient(rehearses ? rehearseThread : runThread);
  }
  run.contents = {machine.id, endOfText()};
  subject.showContents(*client, onModel);
  run.contents.end = endOfText();
  subject.destroy();
  run.hasEnded = true;
  exitProgram(0, false);
}

std::size_t writeResult(std::string_view text) {
  RunList<char>& own = *texts;
  own.resize(own.size() + text.size());
  std::ranges::copy(text, own.end() - text.size());
  return own.size();
}

void noteHeldIds(std::uint64_t held, std::int64_t count) {
  state->held = held;
  state->count = count;
}

void setRehearsal(const Rehearsal* rehearsal) { *wanted = rehearsal; }

void ClientRun::observe(Observation& observation) const {
  const auto textOf = [](const Text& text) {
    if (text.end <= text.begin) return std::string_view();
    return std::string_view(&texts.of(text.thread)[text.begin], text.end - text.begin);
  };
  observation.results.resize(client->calls.size());
  for (std::size_t index = 0; index < client->calls.size(); index++) {
    observation.results[index] = textOf(calls[index].result);
  }
  observation.contents = textOf(contents);
  observation.held = held;
  observation.count = count;
}

const ClientRun* clientRun() {
  return state.isUsed() && state->client != nullptr ? &*state : nullptr;
}

void attachClients(Observers& observers) { observers.isUndisturbed.attach(isUndisturbed); }

}  // namespace heddle::runtime::lin
