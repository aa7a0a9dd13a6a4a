// expect: ok
// What threads and channels answer, and when thread-locals are destroyed.
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc::{channel, sync_channel};
use std::thread::{current, park, scope, Builder};
use std::time::Duration;

#[path = "../parts/outcome.rs"]
mod outcome;

static DESTROYED: AtomicBool = AtomicBool::new(false);

struct Witness;

impl Drop for Witness {
    fn drop(&mut self) {
        DESTROYED.store(true, Relaxed);
    }
}

thread_local!(static WITNESS: Witness = Witness);

fn threads() -> String {
    let work = || WITNESS.with(|_| current());
    let handle = Builder::new().name("worker".into()).spawn(work).unwrap();
    let (id, finished) = (handle.thread().id(), handle.is_finished());
    let worker = handle.join().unwrap();
    let facts = [
        finished,
        worker.id() == id,
        id == current().id(),
        DESTROYED.load(Relaxed),
    ];
    format!("{facts:?} {:?} {:?}", worker.name(), current().name())
}

fn channels() -> String {
    let (sender, receiver) = sync_channel(1);
    let sent = [sender.try_send(1), sender.try_send(2)];
    drop(sender);
    let received = [receiver.try_recv(), receiver.try_recv()];
    let (sender, receiver) = channel::<u8>();
    let waited = receiver.recv_timeout(Duration::from_millis(1));
    drop(receiver);
    let met = sync_channel(0).0.try_send(3);
    format!(
        "{sent:?} {received:?} {waited:?} {:?} {met:?}",
        sender.send(4)
    )
}

fn main() {
    let line = [threads(), channels()].join(" ");
    // The scope's last thread leaves a token, so this returns.
    scope(|scope| scope.spawn(|| {}).join().unwrap());
    park();
    outcome::outcome(line);
}
