struct Chest {
    loot: Vec<Noisy>,
}

impl Drop for Chest {
    fn drop(&mut self) {
        println!("close");
    }
}

fn chest(a: &'static str, b: &'static str) -> Chest {
    Chest { loot: vec![Noisy(traced(a)), Noisy(b)] }
}

#[co::coroutine]
fn entry() {
    let kept = vec![Noisy("kept"), Noisy("too")];
    let _later = Noisy("later");
    for (a, b) in chest("a", "b").loot.iter().skip(traced(0)).zip(&chest("c", "d").loot[traced(1)..]) {
        yield_!();
        println!("{a:?} {b:?}");
    }
    for item in chest("e", "f").loot.iter_mut().rev() {
        if item.0 == "e" {
            yield_!();
            println!("leaving");
            break;
        }
    }
    for (at, letter) in format!("{}é", 1).char_indices() {
        yield_!();
        println!("{at} {letter}");
    }
    for (owned, borrowed) in vec![Noisy("g"), Noisy("h"), Noisy("i")].into_iter().zip(kept.iter().skip(1)) {
        yield_!();
        println!("{owned:?} {borrowed:?}");
    }
    for (borrowed, _) in kept.iter().zip([Noisy("j"), Noisy("k"), Noisy("l")]) {
        yield_!();
        borrowed.touch();
    }
    println!("end");
}
