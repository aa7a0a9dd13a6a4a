// expect: assertion
// args: -- --crate-name tokio
// says: a panic in a task that nobody awaits
// expect: ok
// args: -- --crate-name tokio --cfg awaited
// The parts of tokio through which a task's panic goes, under their own names.
mod runtime {
    pub mod task {
        pub mod error {
            pub struct JoinError(Box<dyn std::any::Any + Send>);

            impl JoinError {
                pub fn panic(payload: Box<dyn std::any::Any + Send>) -> Self {
                    Self(payload)
                }
            }
        }

        pub mod core {
            pub enum Stage<T> {
                Finished(Result<T, super::error::JoinError>),
                Consumed,
            }
        }
    }
}

use runtime::task::{core::Stage, error::JoinError};

fn main() {
    let result = std::panic::catch_unwind(|| None::<u8>.unwrap());
    let mut stage = Box::new(Stage::Finished(result.map_err(JoinError::panic)));
    if cfg!(awaited) {
        let output = std::mem::replace(&mut *stage, Stage::Consumed);
        let Stage::Finished(Err(_error)) = output else {
            unreachable!()
        };
    }
}
