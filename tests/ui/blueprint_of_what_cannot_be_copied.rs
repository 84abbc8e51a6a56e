use coroutine_runtime::fsm::{Blueprint, State};

struct Plain;

#[derive(Clone)]
struct Unsaved;

impl State<()> for Plain {}
impl State<()> for Unsaved {}

fn main() {
    let _ = Blueprint::new("door").state(Plain);
    let _ = Blueprint::saved("door").state(Unsaved);
}
