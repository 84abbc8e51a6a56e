struct Table {
    lines: &'static [&'static str],
}

fn table(_: &World) -> &Table {
    &Table { lines: &["a b", "c d"] }
}

#[co::coroutine]
fn say(line: &'static str) {
    yield_!();
    println!("{line}");
}

#[co::coroutine]
fn entry(#[world] w: &mut World) {
    let found = table(w);
    let line = &found.lines[1];
    yield_!(say(line));
    println!("{line}");

    let found = table(w);
    for line in found.lines.iter().skip(1) {
        yield_!(say(line));
    }

    let mut own = Table { lines: &["e f"] };
    let line = &own.lines[0];
    std::mem::swap(&mut own.lines, &mut &["g h"][..]);
    yield_!();
    println!("{line}");

    let lines = vec![own.lines[0], "i j"];
    for line in &lines {
        for word in line.split(' ') {
            yield_!(say(word));
        }
    }

    let first = w.enemies.first().unwrap();
    for letter in first.name.chars().skip(1) {
        if letter == 'a' {
            yield_!();
            break;
        }
    }
}
