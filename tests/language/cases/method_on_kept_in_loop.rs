#[co::coroutine]
fn entry() {
    let mut cur = String::new();
    let mut prev = None;
    for i in 0..3 {
        if let Some(p) = prev.take() {
            let p: String = p;
            cur.push_str(&p);
        }
        yield_!();
        prev = Some(i.to_string());
    }
    println!("{cur}");
}
