//! Draws the arena on the left, and the keys and the coroutine tree on the right.

use coroutine_runtime::{Inspection, StackFrame};
use macroquad::prelude::*;

use crate::arena::{Arena, BOSS_HP, BOSS_RADIUS, BULLET_RADIUS, Ending, SIZE, Tint};
use crate::flow::{App, Game, Menu};

/// What is drawn on. It is scaled to fit the window.
pub const CANVAS: Vec2 = vec2(1120.0, SIZE.y);

const NIGHT: Color = Color::from_hex(0x0b0e1a);
const PANEL: Color = Color::from_hex(0x161b2c);
const INK: Color = Color::from_hex(0xe8ecf8);
const FAINT: Color = Color::from_hex(0x8f9aba);
const TEAL: Color = Color::from_hex(0x5eead4);
const ROSE: Color = Color::from_hex(0xfb7185);
const AMBER: Color = Color::from_hex(0xfbbf24);
const IRIS: Color = Color::from_hex(0xa78bfa);

/// The built-in font is sharp at multiples of this size.
const FONT: f32 = 16.0;
const LINE: f32 = 21.0;
const PANEL_LEFT: f32 = SIZE.x + 24.0;

const KEYS: [(&str, &str); 9] = [
    ("Arrows", "move (or WASD)"),
    ("Space", "fire"),
    ("Shift", "hold for slow motion"),
    ("R", "hold to rewind"),
    ("P", "pause"),
    ("Tab", "coroutine tree"),
    ("F5, F9", "quick-save, load"),
    ("Enter", "start, skip intro"),
    ("Esc", "menu, quit"),
];

pub fn frame(App { game, flow }: &App) {
    let window = vec2(screen_width(), screen_height()).max(Vec2::ONE);
    let scale = (window / CANVAS).min_element();
    set_camera(&Camera2D { target: CANVAS / 2.0, zoom: 2.0 * scale / window, ..Camera2D::default() });
    clear_background(NIGHT);

    let in_menu = flow.is_in::<Menu>();
    if in_menu {
        banner("THE WARDEN", "Enter: fight    F9: load    Esc: quit");
    } else {
        arena(&game.fight.arena, game.fight.frame());
        status(game);
    }
    draw_rectangle(SIZE.x, 0.0, CANVAS.x - SIZE.x, CANVAS.y, PANEL);
    keys();
    if game.overlay && !in_menu {
        tree(&game.fight.inspect());
    }
    if let (text, 0.0..) = &game.notice {
        for (row, line) in text.chars().collect::<Vec<_>>().chunks(74).enumerate() {
            draw_text(String::from_iter(line), 20.0, 84.0 + row as f32 * LINE, FONT, AMBER);
        }
    }
}

fn arena(arena: &Arena, frame: u64) {
    let Arena { boss, player, .. } = arena;
    for shot in &arena.shots {
        draw_rectangle(shot.x - 1.5, shot.y - 14.0, 3.0, 14.0, TEAL.with_alpha(0.7));
    }
    for bullet in &arena.bullets {
        let Vec2 { x, y } = bullet.position;
        let color = match bullet.tint {
            Tint::Rose => ROSE,
            Tint::Amber => AMBER,
            Tint::Violet => IRIS,
        };
        draw_circle(x, y, BULLET_RADIUS + 4.0, color.with_alpha(0.16));
        draw_circle(x, y, BULLET_RADIUS, color);
        draw_circle(x, y, BULLET_RADIUS / 2.5, INK);
    }

    let (Vec2 { x, y }, spin) = (boss.position, (frame % 360) as f32);
    draw_poly(x, y, 6, BOSS_RADIUS, spin, PANEL);
    draw_poly_lines(x, y, 6, BOSS_RADIUS, spin, 3.0, ROSE);
    draw_poly_lines(x, y, 3, BOSS_RADIUS * 0.6, -2.0 * spin, 3.0, IRIS);
    draw_circle(x, y, 6.0, if boss.hp > 0 { AMBER } else { NIGHT });
    if boss.shielded {
        draw_poly_lines(x, y, 48, BOSS_RADIUS + 12.0, 0.0, 2.0, TEAL);
    }

    let blinks = player.grace > 0.0 && frame % 10 < 5;
    ship(player.position, 1.0, TEAL.with_alpha(if blinks { 0.3 } else { 1.0 }));
    draw_circle(player.position.x, player.position.y, 3.0, INK);

    let width = SIZE.x - 40.0;
    draw_rectangle(20.0, 18.0, width, 8.0, PANEL);
    draw_rectangle(20.0, 18.0, width * boss.hp as f32 / BOSS_HP as f32, 8.0, ROSE);
    for life in 0..player.lives {
        ship(vec2(28.0 + 22.0 * f32::from(life), 48.0), 0.6, TEAL);
    }
    centred(&arena.caption, 300.0, 2.0 * FONT, INK);
}

fn ship(at: Vec2, size: f32, color: Color) {
    let corner = |x, y| at + vec2(x, y) * size;
    draw_triangle(corner(0.0, -17.0), corner(-12.0, 11.0), corner(12.0, 11.0), color);
}

fn status(Game { fight, input, paused, .. }: &Game) {
    let hint = "Enter: again    R: rewind    F9: load    Esc: menu";
    let note = |text: &str| centred(text, 54.0, FONT, TEAL);
    match fight.arena.ending {
        Some(Ending::Victory) => banner("VICTORY", hint),
        Some(Ending::Defeat) => banner("GAME OVER", hint),
        None if input.rewind => note(&format!("<< rewinding, {:.1} s left", fight.rewindable_secs())),
        None if *paused => banner("PAUSED", "P: continue"),
        None if input.controls.slow => note("slow motion"),
        None if fight.arena.boss.phase == 0 => note("Enter: skip"),
        None => {}
    }
}

fn banner(title: &str, hint: &str) {
    draw_rectangle(0.0, 330.0, SIZE.x, 120.0, PANEL.with_alpha(0.9));
    centred(title, 388.0, 3.0 * FONT, INK);
    centred(hint, 424.0, FONT, FAINT);
}

fn centred(text: &str, y: f32, size: f32, color: Color) {
    let width = measure_text(text, None, size as u16, 1.0).width;
    draw_text(text, ((SIZE.x - width) / 2.0).round(), y, size, color);
}

fn keys() {
    for (index, (key, action)) in KEYS.into_iter().enumerate() {
        let (x, y) = (PANEL_LEFT + 264.0 * (index % 2) as f32, 612.0 + LINE * (index / 2) as f32);
        draw_text(key, x, y, FONT, INK);
        draw_text(action, x + 60.0, y, FONT, FAINT);
    }
}

fn tree(inspection: &Inspection) {
    draw_text("Live coroutines", PANEL_LEFT, 44.0, 2.0 * FONT, INK);
    let mut y = 84.0;
    for stack in inspection.coroutines.iter().filter_map(|coroutine| coroutine.stack.as_ref()) {
        branch(stack, PANEL_LEFT, &mut y);
    }
}

/// Draws a frame, its locals and its children from the line `y` down, and moves `y` past them.
fn branch(frame: &StackFrame, x: f32, y: &mut f32) {
    let top = *y;
    let width = draw_text(frame.name, x, top, FONT, if frame.site.is_some() { TEAL } else { IRIS }).width;
    if let Some(site) = &frame.site {
        let place = format!("line {}  {}", site.line, site.label.unwrap_or_default());
        draw_text(place, x + width.round() + 14.0, top, FONT, FAINT);
    }
    *y += LINE;
    for local in &frame.locals {
        let text: String = format!("{} = {}", local.name, local.value).chars().take(56).collect();
        draw_text(text, x + 20.0, *y - 4.0, FONT, INK);
        *y += LINE - 5.0;
    }
    for child in &frame.children {
        draw_rectangle(x + 4.0, top + 6.0, 1.0, *y - top - 10.0, FAINT);
        draw_rectangle(x + 4.0, *y - 4.0, 11.0, 1.0, FAINT);
        branch(child, x + 20.0, y);
    }
}
