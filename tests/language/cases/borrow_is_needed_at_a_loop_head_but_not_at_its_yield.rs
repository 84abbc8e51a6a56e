#[co::coroutine]
fn entry() {
    let mut ammo = 3;
    let left = &mut ammo;
    yield_!();
    loop {
        *left -= 1;
        if traced(*left) == 0 {
            yield_!();
            break;
        }
    }
    for speed in &[1, 2].to_vec() {
        yield_!();
        loop {
            if traced(*speed) > 0 {
                yield_!();
                break;
            }
        }
    }
}
