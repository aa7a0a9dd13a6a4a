// How a Rust program reports its outcome to `run.py --native`.

pub fn outcome(results: impl std::fmt::Debug) {
    let line = format!("{results:?}");
    if std::env::var("SOUGHT_OUTCOME").is_ok_and(|sought| sought == line) {
        panic!("this is the outcome that is sought");
    }
    println!("outcome: {line}");
}
