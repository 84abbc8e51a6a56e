use coroutine_runtime as co;

struct Door;

impl Door {
    #[co::coroutine(save)]
    fn open(#[world] &mut self) {
        yield_!();
    }
}

fn main() {}
