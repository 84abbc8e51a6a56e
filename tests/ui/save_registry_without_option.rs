use coroutine_runtime as co;

#[co::coroutine]
fn sparkle() {
    yield_!();
}

fn registry() -> co::save::Registry {
    co::save::Registry::new().with(sparkle)
}

fn main() {}
