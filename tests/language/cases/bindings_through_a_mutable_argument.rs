#[derive(Debug)]
enum Door {
    Opening(u32),
    Open(Vec<u32>),
}

#[co::coroutine]
fn creak(angle: &mut u32) {
    yield_!();
    *angle += 1;
    println!("{angle}");
}

#[co::coroutines]
impl Door {
    #[coroutine]
    fn swing(&mut self) {
        if let Door::Opening(angle) = self {
            yield_!();
            *angle += 45;
        }
        println!("{self:?}");
        *self = Door::Open(vec![1, 2, 3]);
        // This is the last use, so the bindings can be handed on.
        match self {
            Door::Open(hinges) => {
                for hinge in hinges.iter_mut().skip(1) {
                    yield_!(creak(hinge));
                }
            }
            Door::Opening(angle) => yield_!(creak(angle)),
        }
    }
}

#[co::coroutine]
fn entry() {
    yield_!(Box::leak(Box::new(Door::Opening(0))).swing());
    let angles: &mut [u32] = vec![1, 2, 3].leak();
    let last = &mut angles[angles.len() - 1];
    yield_!(creak(last));
    let angles: &mut [u32] = vec![4, 5, 6].leak();
    for angle in angles.iter_mut().take(2) {
        yield_!(creak(angle));
    }
}
