use coroutine_runtime as co;

#[co::coroutine(save)]
fn evens() {
    for n in (0..9).skip(2) {
        println!("{n}");
        yield_!();
    }
}

fn main() {}
