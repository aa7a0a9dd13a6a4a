//! Each name ends with the verdict that it should get.
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::*};
use std::sync::Mutex;
use std::thread;

macro_rules! counting_tests {
    ($($name:ident: $threads:expr),*) => {$(
        #[test]
        fn $name() {
            assert_eq!(counter::count_in_threads($threads), $threads);
        }
    )*};
}
counting_tests!(one_thread_ok: 1, three_threads_ok: 3);
macros::empty_test!(from_a_proc_macro_ok);

mod tests {
    /// The library has a test of this name too.
    #[test]
    fn counts() {}
}

mod r#type {
    #[test]
    fn r#match() {}
}

/// Whether another thread's store came first.
fn sees_store() -> bool {
    let flag = AtomicBool::new(false);
    thread::scope(|scope| {
        scope.spawn(|| flag.store(true, Relaxed));
        flag.load(Relaxed)
    })
}

fn race() {
    static mut SHARED: u32 = 0;
    let other = thread::spawn(|| unsafe { SHARED = 1 });
    unsafe { SHARED = 2 };
    other.join().unwrap();
}

#[test]
fn plain_writes_race() {
    race();
}

#[test]
fn local_outlives_its_block_use_after_free() {
    let pointer = {
        let local = std::hint::black_box(1u8);
        &raw const local
    };
    assert_eq!(unsafe { *pointer }, 1);
}

/// The test library captures the print, which so needs no lock of the stream.
#[test]
fn captured_print_ok() {
    let _output = std::io::stdout().lock();
    thread::spawn(|| println!("captured")).join().unwrap();
}

#[test]
fn returns_ok() -> Result<(), std::num::ParseIntError> {
    "1".parse::<u8>().map(drop)
}

#[test]
fn returns_an_error_assertion() -> Result<(), &'static str> {
    (!sees_store()).then_some(()).ok_or("saw it")
}

#[test]
fn exits_assertion() {
    std::process::exit(i32::from(sees_store()));
}

#[test]
#[should_panic(expected = "saw")]
fn always_panics_ok() {
    panic!("saw {}", sees_store());
}

#[test]
#[should_panic]
fn sometimes_panics_assertion() {
    assert!(sees_store());
}

#[test]
#[should_panic(expected = "saw false")]
fn panics_otherwise_assertion() {
    panic!("saw {}", sees_store());
}

#[test]
#[should_panic]
fn exits_before_its_panic_assertion() {
    std::process::exit(0);
}

#[test]
#[should_panic]
fn panics_after_a_race() {
    race();
    panic!();
}

#[test]
fn locks_twice_deadlock() {
    let mutex = Mutex::new(());
    let _guards = (mutex.lock(), mutex.lock());
}

#[test]
fn opens_a_file_unsupported() {
    drop(std::fs::File::open("Cargo.toml"));
}

#[test]
#[ignore = "too long"]
fn many_threads_incomplete() {
    counter::count_in_threads(16);
}

#[test]
fn long_execution_ok() {
    let counter = AtomicUsize::new(0);
    let count = || (0..1000).for_each(|_| _ = counter.fetch_add(1, SeqCst));
    thread::scope(|scope| scope.spawn(count).join().unwrap());
    assert_eq!(counter.into_inner(), 1000);
}

#[test]
fn has_cargos_surroundings_ok() {
    let variable = |name| std::env::var(name).unwrap();
    assert_eq!((cfg!(heddle), cfg!(from_config)), (true, true));
    assert_eq!(variable("SAMPLE_GREETING"), "hello");
    assert_eq!(variable("CARGO_PKG_NAME"), "counter");
    let folder = std::env::current_dir().unwrap();
    assert_eq!(folder.to_str(), Some(env!("CARGO_MANIFEST_DIR")));
}

#[test]
fn chooses_ok() {
    let choice = heddle::choose(5);
    heddle::assume(choice != 1);
    assert_ne!(choice, 1);
    if choice == 4 {
        heddle::reachable!("the last choice");
    }
}

#[test]
fn misses_a_goal_assertion() {
    thread::spawn(|| {
        if heddle::choose(2) == 2 {
            heddle::reachable!("a third choice");
        }
    });
}
