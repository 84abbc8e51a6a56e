use coroutine_runtime as co;

struct Sprite;

#[co::coroutine(save)]
fn blink() -> Sprite {
    let sprite = Sprite;
    yield_!();
    yield_!();
    sprite
}

fn main() {}
