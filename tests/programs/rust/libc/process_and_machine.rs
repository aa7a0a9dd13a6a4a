// expect: ok
use std::collections::HashMap;
use std::io::{self, ErrorKind, IsTerminal, Write};
use std::time::{Duration, Instant, SystemTime, UNIX_EPOCH};
use std::{env, thread};

fn main() {
    env::set_var("HEDDLE_TEST_MODE", "fast");
    let worker = thread::Builder::new().name("worker".into()).spawn(|| {
        let before = Instant::now();
        thread::sleep(Duration::from_secs(3600));
        assert!(before.elapsed().as_secs() >= 3600);
        assert!(SystemTime::now() > UNIX_EPOCH);
        assert_eq!(env::var("HEDDLE_TEST_MODE").unwrap(), "fast");
        HashMap::from([(1, 2.0f64)])[&1].powf(3.0).ln()
    });
    assert!(worker.unwrap().join().unwrap() > 2.0);
    assert!(thread::available_parallelism().unwrap().get() <= 288);
    assert_eq!(env::args().count(), 1);
    assert!(std::process::id() > 0 && !io::stdout().is_terminal());
    assert_eq!(io::stdin().read_line(&mut String::new()).unwrap(), 0);
    let error = io::Error::from_raw_os_error(2);
    assert!(error.kind() == ErrorKind::NotFound && error.to_string().starts_with("No such file"));
    eprintln!("{}", std::backtrace::Backtrace::capture());
    io::stdout().flush().unwrap();
}
