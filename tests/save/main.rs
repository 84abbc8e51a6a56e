//! Save games: of one coroutine, of a task and of a whole scheduler.

#[path = "../common/mod.rs"]
mod common;

mod actors;
mod any_task;
mod borrows;
mod cast;
mod fixtures;
mod hostile;
mod loops;
#[cfg(feature = "fsm")]
mod machines;
mod patches;
mod rare_names;
mod references;
mod replay;
mod scheduler;
mod script_arguments;
mod standalone;
mod text;
mod traits;
mod values;

use coroutine_runtime::Scheduler;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// The world of most tests here: what the scripts have done so far.
type Log = Vec<String>;

const DT: f32 = 0.25;

#[derive(Clone, Copy, Debug)]
enum Format {
    Json,
    Postcard,
}

impl Format {
    const BOTH: [Self; 2] = [Self::Json, Self::Postcard];

    fn write(self, value: &impl Serialize) -> Vec<u8> {
        match self {
            Self::Json => serde_json::to_vec(value).unwrap(),
            Self::Postcard => postcard::to_allocvec(value).unwrap(),
        }
    }

    fn read<T: DeserializeOwned>(self, bytes: &[u8]) -> Result<T, String> {
        match self {
            Self::Json => serde_json::from_slice(bytes).map_err(|error| error.to_string()),
            Self::Postcard => postcard::from_bytes(bytes).map_err(|error| error.to_string()),
        }
    }

    fn round_trip<T: Serialize + DeserializeOwned>(self, value: &T) -> T {
        self.read(&self.write(value)).unwrap()
    }
}

/// The seeds of the property tests. `SEEDS=300 cargo test --test save` runs more.
fn seeds() -> std::ops::Range<u64> {
    0..std::env::var("SEEDS").map_or(30, |count| count.parse().expect("SEEDS is a number"))
}

/// What the scripts do in the next `frames` frames.
fn run(sched: &Scheduler<Log>, frames: usize) -> Log {
    let mut log = Log::new();
    (0..frames).for_each(|_| sched.tick(DT, &mut log));
    log
}
