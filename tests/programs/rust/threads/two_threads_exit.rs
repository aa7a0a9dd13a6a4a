// expect: ok
// expect: assertion
// args: -- --cfg fails
// says: exits with status 3
// Either `main` or the other thread ends the process, and the second to try waits for that.
fn main() {
    std::thread::spawn(|| std::process::exit(if cfg!(fails) { 3 } else { 0 }));
}
