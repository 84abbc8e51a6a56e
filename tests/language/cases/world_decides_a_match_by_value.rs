#[co::coroutine]
fn entry(#[world] w: &mut World) {
    match (w.score, w.queue.pop()) {
        (0, Some(n)) => {
            yield_!();
            w.score += n as i32;
        }
        _ => {
            yield_!();
        }
    }
    match w.enemies[0].name.as_str() {
        "bat" => {
            yield_!();
        }
        _ => {}
    }
    w.score += 1;
}
