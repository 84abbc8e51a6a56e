use coroutine_runtime as co;

#[co::coroutine]
fn child() {
    yield_!();
}

#[co::coroutine(save)]
fn parent() {
    yield_!(child());
}

fn main() {}
