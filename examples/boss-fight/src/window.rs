//! The window's loop: keys in, fixed steps, a picture out.

use std::collections::VecDeque;
use std::env;
use std::error::Error;
use std::path::PathBuf;

use macroquad::prelude::*;

use crate::arena::Controls;
use crate::draw;
use crate::fight::STEP;
use crate::flow::{App, Command, Input};

const COMMANDS: [(KeyCode, Command); 6] = [
    (KeyCode::Enter, Command::Confirm),
    (KeyCode::Escape, Command::Back),
    (KeyCode::P, Command::Pause),
    (KeyCode::F5, Command::Save),
    (KeyCode::F9, Command::Load),
    (KeyCode::Tab, Command::Overlay),
];

pub fn run(save_path: PathBuf) -> Result<(), Box<dyn Error>> {
    if cfg!(target_os = "linux") && env::var_os("DISPLAY").is_none() {
        return Err("there is no X display to open a window on; set DISPLAY, or pass --headless".into());
    }
    let conf = Conf {
        window_title: "Boss fight".into(),
        window_width: draw::CANVAS.x as i32,
        window_height: draw::CANVAS.y as i32,
        ..Conf::default()
    };
    macroquad::Window::from_config(conf, play(App::new(save_path)?));
    Ok(())
}

async fn play(mut app: App) {
    // A frame may have no step, so a key press waits here for the next.
    let mut commands = VecDeque::new();
    let mut unstepped = 0.0;
    while app.flow.is_running() {
        commands.extend(COMMANDS.iter().filter(|(key, _)| is_key_pressed(*key)).map(|&(_, command)| command));
        unstepped += get_frame_time().min(0.1);
        while unstepped >= STEP && app.flow.is_running() {
            unstepped -= STEP;
            let input = Input { controls: controls(), rewind: is_key_down(KeyCode::R), command: commands.pop_front() };
            app.step(input).expect("the flow is running, and changes only to its own procedures");
        }
        draw::frame(&app);
        next_frame().await;
    }
}

fn controls() -> Controls {
    let held = |keys: [KeyCode; 2]| keys.into_iter().any(is_key_down);
    let axis = |less, more| f32::from(held(more)) - f32::from(held(less));
    Controls {
        direction: vec2(
            axis([KeyCode::Left, KeyCode::A], [KeyCode::Right, KeyCode::D]),
            axis([KeyCode::Up, KeyCode::W], [KeyCode::Down, KeyCode::S]),
        ),
        fire: is_key_down(KeyCode::Space),
        slow: held([KeyCode::LeftShift, KeyCode::RightShift]),
        skip: false,
    }
}
