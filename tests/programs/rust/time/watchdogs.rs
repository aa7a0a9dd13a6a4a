// expect: ok
// says: this watchdog does not fire
// expect: assertion
// args: -- --cfg never_sends
// says: Timeout
use std::sync::{mpsc, Condvar, Mutex};
use std::thread;
use std::time::Duration;

fn main() {
    let limit = Duration::from_secs(5);
    let (sender, inbox) = mpsc::channel();
    let (done, changed) = (Mutex::new(false), Condvar::new());
    thread::scope(|scope| {
        scope.spawn(|| {
            *done.lock().unwrap() = true;
            changed.notify_one();
            if !cfg!(never_sends) {
                sender.send(1).unwrap();
            }
        });
        let waited = changed.wait_timeout_while(done.lock().unwrap(), limit, |done| !*done);
        assert!(!waited.unwrap().1.timed_out());
        inbox.recv_timeout(limit).unwrap();
    });
}
