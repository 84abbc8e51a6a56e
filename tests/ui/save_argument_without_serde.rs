use coroutine_runtime as co;

struct Sprite;

#[co::coroutine(save)]
fn blink(sprite: Sprite) -> Sprite {
    yield_!();
    sprite
}

fn main() {}
