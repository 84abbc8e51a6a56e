//! The same scripts in three generator crates. Each yields its number, and the driver adds it up.

use crate::{Lending, Resume, turns};

mod with_genawaiter {
    use genawaiter::rc::Co;

    pub async fn leaf(co: &Co<u64>, turns: u64) {
        for turn in 0..turns {
            co.yield_(turn).await;
        }
    }

    macro_rules! level {
        ($name:ident, $child:ident) => {
            pub async fn $name(co: &Co<u64>, turns: u64) {
                $child(co, turns).await;
                co.yield_(1).await;
            }
        };
    }

    crate::levels!(level);
}

mod with_corosensei {
    use corosensei::Yielder;

    pub fn leaf(yielder: &Yielder<(), u64>, turns: u64) {
        for turn in 0..turns {
            yielder.suspend(turn);
        }
    }

    macro_rules! level {
        ($name:ident, $child:ident) => {
            pub fn $name(yielder: &Yielder<(), u64>, turns: u64) {
                $child(yielder, turns);
                yielder.suspend(1);
            }
        };
    }

    crate::levels!(level);
}

mod with_diapause {
    #[diapause::coroutine(yield = u64)]
    pub fn leaf(turns: u64) {
        for turn in 0u64..turns {
            yield_!(turn);
        }
    }

    macro_rules! level {
        ($name:ident, $child:ident) => {
            #[diapause::coroutine(yield = u64)]
            pub fn $name(turns: u64) {
                yield_all!($child(turns));
                yield_!(1);
            }
        };
    }

    crate::levels!(level);

    #[diapause::coroutine(yield = u64)]
    pub fn keeps_an_array(turns: u64) {
        let mut bytes: [u8; 4096] = [0; 4096];
        for turn in 0u64..turns {
            let index: usize = turn as usize % 4096;
            bytes[index] = bytes[index].wrapping_add(turn as u8);
            yield_!(0);
            yield_!(u64::from(bytes[index]));
        }
    }
}

fn adding(mut next: impl FnMut() -> Option<u64>) -> impl Resume {
    Lending(move |sum: &mut u64| *sum += next().expect("the script ended"), 0)
}

pub fn genawaiter_flat() -> impl Resume {
    let mut script = genawaiter::rc::Gen::new(async |co| with_genawaiter::leaf(&co, turns()).await).into_iter();
    adding(move || script.next())
}

pub fn genawaiter_deep() -> impl Resume {
    let mut script = genawaiter::rc::Gen::new(async |co| with_genawaiter::level8(&co, turns()).await).into_iter();
    adding(move || script.next())
}

fn on_own_stack(script: fn(&corosensei::Yielder<(), u64>, u64)) -> impl Resume {
    let mut script = corosensei::Coroutine::new(move |yielder, ()| script(yielder, turns()));
    adding(move || script.resume(()).as_yield())
}

pub fn corosensei_flat() -> impl Resume {
    on_own_stack(with_corosensei::leaf)
}

pub fn corosensei_deep() -> impl Resume {
    on_own_stack(with_corosensei::level8)
}

fn stepped(mut script: impl diapause::Coroutine<Yield = u64>) -> impl Resume {
    let mut has_started = false;
    adding(move || match if std::mem::replace(&mut has_started, true) { script.resume(()) } else { script.start() } {
        diapause::CoroutineState::Yielded(value) => Some(value),
        diapause::CoroutineState::Complete(_) => None,
    })
}

pub fn diapause_flat() -> impl Resume {
    stepped(with_diapause::leaf(turns()))
}

pub fn diapause_deep() -> impl Resume {
    stepped(with_diapause::level8(turns()))
}

pub fn diapause_large() -> impl Resume {
    stepped(with_diapause::keeps_an_array(turns()))
}
