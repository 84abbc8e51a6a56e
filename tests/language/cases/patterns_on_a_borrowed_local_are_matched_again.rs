#[derive(Debug)]
enum Order {
    Go { to: Vec2, speed: u32 },
    Say(String),
    Shout(String),
    Wait,
}

#[co::coroutine]
fn entry() {
    let mut orders = vec![
        Order::Go { to: Vec2::new(1.0, 2.0), speed: 1 },
        Order::Say("hi".into()),
        Order::Shout("ho".into()),
        Order::Wait,
    ];
    for order in &mut orders {
        match order {
            Order::Go { to, speed: speed @ 1..=2 } => {
                *speed = 9;
                yield_!();
                to.x += 1.0;
                yield_!();
                *speed += 1;
            }
            Order::Say(line) | Order::Shout(line) if line.len() == 2 => {
                line.push('!');
                yield_!();
                line.push('?');
            }
            _ => yield_!(),
        }
    }
    for at in 0..orders.len() {
        match &orders[traced(at)] {
            &Order::Go { speed, ref to } => {
                yield_!();
                println!("{speed} {to:?}");
            }
            other => {
                yield_!();
                println!("{other:?}");
            }
        }
    }

    let mut pair = (Some(3), [String::from("a"), String::from("b"), String::from("c")]);
    while let Some(left) = &mut pair.0 {
        yield_!();
        *left -= 1;
        if *left == 1 {
            pair.0 = None;
        }
    }
    let (count, [first, rest @ ..]) = &mut pair;
    loop {
        yield_!();
        first.push('x');
        if first.len() > 2 {
            yield_!();
            *count = Some(rest.len());
            break;
        }
    }
    let Some(count) = &pair.0 else { return };
    let [ref a, _, ref mut c] = pair.1;
    yield_!();
    c.push_str(a);
    if let (Some(n), Order::Say(line)) = (&pair.0, &orders[1])
        && let [.., last] = &pair.1
    {
        yield_!();
        println!("{count} {n} {line} {last}");
    }
}
