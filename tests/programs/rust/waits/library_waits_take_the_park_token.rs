// expect: ok
// omits: token
// expect: deadlock
// args: --entry scope_takes_it
// expect: deadlock
// args: --entry receiver_takes_it
// expect: deadlock
// args: --entry timed_receiver_takes_it
use std::sync::mpsc;
use std::thread;

#[path = "../parts/support.rs"]
mod support;

fn scope_takes_it() {
    thread::current().unpark();
    thread::scope(|scope| drop(scope.spawn(|| {})));
    thread::park();
}

/// The two wake-ups can merge before the receiver runs again.
fn receiver_takes_it() {
    let (sender, receiver) = mpsc::channel();
    let main = thread::current();
    thread::spawn(move || {
        sender.send(()).unwrap();
        main.unpark();
    });
    receiver.recv().unwrap();
    thread::park();
}

fn timed_receiver_takes_it() {
    let (_sender, receiver) = mpsc::channel::<()>();
    thread::current().unpark();
    let _ = receiver.recv_timeout(std::time::Duration::from_millis(1));
    thread::park();
}

fn receiver_never_waits() {
    let (sender, receiver) = mpsc::channel();
    thread::spawn(move || sender.send(()))
        .join()
        .unwrap()
        .unwrap();
    thread::current().unpark();
    receiver.recv().unwrap();
    thread::park();
}

fn scope_never_waits() {
    thread::current().unpark();
    thread::scope(|scope| scope.spawn(|| {}).join().unwrap());
    thread::park();
}

fn token_comes_after_the_wait() {
    let (sender, receiver) = mpsc::channel();
    thread::scope(|scope| drop(scope.spawn(|| sender.send(()))));
    receiver.recv().unwrap();
    let main = thread::current();
    thread::spawn(move || main.unpark());
    thread::park();
}

fn main() {
    support::each_of(&[
        receiver_never_waits,
        scope_never_waits,
        token_comes_after_the_wait,
    ]);
}
