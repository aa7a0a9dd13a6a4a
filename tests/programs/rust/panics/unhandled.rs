// expect: assertion
// args: --entry detached
// says: a panic in a thread that nobody joins: worker fails
// expect: assertion
// args: --entry handle_is_dropped_later
// says: a panic in a thread that nobody joins: worker fails
// expect: assertion
// args: --entry result_is_ignored
// says: is ignored: worker fails
// expect: assertion
// args: --entry large_result_is_ignored
// says: is ignored: worker fails
// expect: assertion
// args: --entry assertion_fails_before_the_intended_panic
// says: is ignored: assertion failed
// expect: assertion
// args: --entry panic_is_conditional
// says: is ignored: explicit panic
// expect: assertion
// args: --entry result_is_unwrapped
// says: a panic: worker fails
// expect: assertion
// args: --entry scoped
// says: a panic: worker fails
// expect: assertion
// args: --entry cannot_unwind
// says: a panic that aborts: worker fails
// expect: assertion
// args: --entry handle_is_forgotten
// says: nobody joins: worker fails (if that is intended, --allow thread-panic)
// expect: ok
// args: --entry handle_is_forgotten --allow thread-panic
// says: --allow thread-panic
// expect: assertion
// args: --entry result_is_dropped_by_a_caller
// says: is ignored: worker fails
// expect: assertion
// args: --entry results_are_collected_and_dropped
// says: is ignored: worker fails
// expect: assertion
// args: --entry poison_is_not_looked_at
// says: is ignored: worker fails
// expect: assertion
// args: --entry pool_swallows_it
// says: caught and ignored: worker fails
// expect: assertion
// args: --entry receiver_ignores_it
// says: caught and ignored: worker fails
// expect: assertion
// args: --entry another_thread_resumes_it
// says: a panic: worker fails
// expect: assertion
// args: --entry awaited_and_ignored
// says: is ignored: worker fails
// expect: assertion
// args: --entry scope_passes_on_another
// says: nobody joins: worker fails
// expect: assertion
// says: returns an error: "no input"
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::thread::{scope, spawn};

fn work() {
    assert!(std::thread::panicking(), "worker {}", "fails");
}

fn detached() {
    spawn(work);
}

fn handle_is_dropped_later() {
    static STARTED: AtomicBool = AtomicBool::new(false);
    let _handle = spawn(work);
    STARTED.store(true, Relaxed);
}

fn result_is_ignored() {
    let _ = spawn(work).join();
}

fn large_result_is_ignored() {
    spawn(|| (work(), [0u64; 8])).join().ok();
}

fn assertion_fails_before_the_intended_panic() {
    let _ = spawn(|| {
        assert!(std::thread::panicking());
        panic!()
    })
    .join();
}

fn panic_is_conditional() {
    static READY: AtomicBool = AtomicBool::new(false);
    let worker = spawn(|| {
        if !READY.load(Relaxed) {
            panic!()
        }
    });
    READY.store(true, Relaxed);
    let _ = worker.join();
}

fn result_is_unwrapped() {
    spawn(work).join().unwrap();
}

fn scoped() {
    scope(|scope| drop(scope.spawn(work)));
}

fn cannot_unwind() {
    extern "C" fn callback() {
        work();
    }
    callback();
}

fn handle_is_forgotten() {
    std::mem::forget(spawn(work));
}

fn result_is_dropped_by_a_caller() {
    Some(spawn(work)).map(|handle| handle.join());
}

fn results_are_collected_and_dropped() {
    let _: Vec<_> = [spawn(work)].into_iter().map(|each| each.join()).collect();
}

fn poison_is_not_looked_at() {
    static LOCK: std::sync::Mutex<()> = std::sync::Mutex::new(());
    spawn(|| LOCK.lock().map(|_guard| work()).is_ok())
        .join()
        .unwrap_or(false);
    let _guard = LOCK.lock();
}

fn pool_swallows_it() {
    spawn(|| drop(std::panic::catch_unwind(work)))
        .join()
        .unwrap();
}

fn caught_by_a_worker() -> std::sync::mpsc::Receiver<std::thread::Result<()>> {
    let (sender, receiver) = std::sync::mpsc::channel();
    spawn(move || sender.send(std::panic::catch_unwind(work)).unwrap());
    receiver
}

fn receiver_ignores_it() {
    let _ = caught_by_a_worker().recv();
}

fn another_thread_resumes_it() {
    std::panic::resume_unwind(caught_by_a_worker().recv().unwrap().unwrap_err());
}

fn awaited_and_ignored() {
    use std::task::{Context, Waker};
    let join = async { spawn(work).join() };
    let task = std::pin::pin!(async {
        let _ = join.await;
    });
    let _ = std::future::Future::poll(task, &mut Context::from_waker(Waker::noop()));
}

fn scope_passes_on_another() {
    let both_panic = || scope(|scope| drop((scope.spawn(work), panic!())));
    assert!(std::panic::catch_unwind(both_panic).is_err());
}

fn main() -> Result<(), &'static str> {
    Err("no input")
}
