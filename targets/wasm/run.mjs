// Usage: node run.mjs wasm_check.wasm
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

// No imports are given: the runtime reads no clock and needs nothing from its host.
const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]), {});
const game = instance.exports;

/** Plays the frames `first..=last` at 60 Hz, and returns each `[frame, score]` at which the score rose. */
function play(first, last) {
  const rises = [];
  for (let frame = first, best = 0; frame <= last; frame++) {
    const score = game.tick(1 / 60);
    if (score > best) rises.push([frame, (best = score)]);
  }
  return rises;
}

const expected = [[60, 3], [70, 13], [80, 23], [90, 33]];

game.start();
assert.deepEqual(play(1, 45), []);
game.checkpoint();
assert.equal(BigInt.asUintN(64, game.checksum()), 6771246373868494687n);
assert.deepEqual(play(46, 120), expected);
assert.equal(game.running(), 0);

game.rewind();
assert.equal(game.running(), 1);
assert.deepEqual(play(46, 120), expected);
console.log("wasm: every wait ended on its frame, before and after a rewind");

game.rewind();
game.start_bonus();
const [address, length] = [game.failures_address(), game.failures_len()];
const failures = new TextDecoder().decode(new Uint8Array(game.memory.buffer, address, length));
assert.match(failures, /^coroutine `bonus_from_a_thread` .* failed: `on_thread` .* this target has none; do the work/);
assert.equal(game.running(), 1);
// Its cleanup adds one point, and the round goes on.
assert.deepEqual(play(46, 120), [[46, 1], ...expected.map(([frame, score]) => [frame, score + 1])]);
console.log("wasm: `on_thread` failed its own coroutine, and no other");
