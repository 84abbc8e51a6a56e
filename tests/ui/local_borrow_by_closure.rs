#![allow(dead_code)]
use coroutine_runtime as co;

#[co::coroutine]
fn stored() {
    let scale = 2.0_f32;
    let zoom = |t: f32| t * scale;
    yield_!();
    println!("{}", zoom(1.0));
}

#[co::coroutine]
fn in_a_loop_head() {
    let step = 2;
    for x in (0..3).map(|i| i * step) {
        yield_!();
        println!("{x}");
    }
}

fn main() {}
