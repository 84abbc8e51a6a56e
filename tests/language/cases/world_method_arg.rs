fn add(w: &mut World, n: i32) {
    w.score += n
}

fn push(q: &mut Vec<u32>, n: u32) {
    q.push(n)
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    add(w, yield_!(slow(1)));
    push(&mut w.queue, yield_!(slow(2)));
    w.enemy_mut(yield_!(slow(0))).hp += 1;
    w.enemy_mut(0).hp += yield_!(slow(1));
    w.enemy_mut(1).hp = yield_!(slow(1));
}
