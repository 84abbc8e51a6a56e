fn wait_until(check: impl Fn(&str) -> bool) -> Wait {
    println!("checked once: {}", check("abc"));
    Wait::NextFrame
}

struct Curve(f32);

impl Curve {
    fn ease(self, shape: impl FnOnce(f32) -> f32) -> Wait {
        println!("eased {}", shape(self.0));
        Wait::NextFrame
    }

    fn map_world(self, pick: impl FnOnce(&mut Vec2) -> &mut f32) -> Wait {
        println!("picked {}", pick(&mut Vec2::new(self.0, 0.0)));
        Wait::NextFrame
    }
}

fn tween(from: f32, mut mix: impl FnMut(f32, u8) -> f32) -> Curve {
    Curve(mix(from, 2))
}

#[co::coroutine]
fn entry() {
    let (limit, mut calls) = (2, 0);
    yield_!(wait_until(|text| text.len() > limit));
    yield_!(tween(0.5, |from, times| { calls += 1; from * f32::from(times) }).ease(|t| t.powi(limit as i32)));
    yield_!(Curve(3.0).map_world(|pos| if limit > 1 { &mut pos.x } else { &mut pos.y }));
    println!("{calls}");
}
