// A short script that speaks protocol 2, as docs/reference/protocol.md describes it.
// It joins, walks, looks around, chats and places a chair. It does not predict, draw or reconnect.
import { setTimeout as sleep } from "node:timers/promises";
import { decode, encode } from "@msgpack/msgpack";
import WebSocket from "ws";

const [REQUEST, RESPONSE, NOTIFICATION] = [0, 1, 2];
const VERSION = 2;
const STEPS_PER_SECOND = 30;
const [PLAYER_ROW_BYTES, MOVE_BYTES] = [11, 8];

function fail(reason) {
  console.error(reason);
  process.exit(1);
}
process.on("uncaughtException", (error) => fail(error.message)); // Socket errors end up here.

const [address, name, secret] = process.argv.slice(2);
if (!secret) fail("Usage: node client.mjs ws://HOST:PORT NAME SECRET (a secret has 32 to 128 characters)");

const shapes = new Map(); // By zone: rows are scaled to their zone's size.
const names = new Map(); // By id: a row has no name, and `entered` gives it only once.
const centres = new Map(); // By id: a player who stands still sends no more rows.
let body;

const refusal = (code, cause, remedy) => Object.assign(new Error(`${cause} ${remedy}`.trim()), { code });

// The bytes are a slice of the whole frame, so each view needs their offset.
const split = (bytes, size) =>
  Array.from({ length: bytes.length / size }, (_, count) => new DataView(bytes.buffer, bytes.byteOffset + count * size, size));

// Each takes only the fields that it knows, so a newer server may add more at the end.
const notifications = {
  // A client that stores secrets would look this id up. Here the secret is given, so it only starts the session.
  world: (_id) => play().catch((error) => fail(error.message)),
  closing: (code, cause, remedy) => fail(refusal(code, cause, remedy).message),
  hold: (zone, shape) => shapes.set(zone, shape),
  forget: (zone) => shapes.delete(zone),
  own(number, _teleports, [zone, feet, velocity, _frame, _facing, grounded]) {
    body = { number, zone, feet, resting: grounded && Math.hypot(...velocity) < 0.01 };
  },
  snapshot(rows, entered, left) {
    for (const id of left) for (const map of [names, centres]) map.delete(id);
    for (const [id, label] of entered) names.set(id, label);
    for (const [zone, players, _props, moves] of rows) {
      const shape = shapes.get(zone);
      const unit = (shape.kind === "planet" ? shape.radius + 250 : Math.max(...shape.size)) / 32767;
      for (const row of split(players, PLAYER_ROW_BYTES)) {
        centres.set(row.getUint16(0, true), [2, 4, 6].map((at) => row.getInt16(at, true) * unit));
      }
      for (const move of split(moves, MOVE_BYTES)) {
        const id = move.getUint16(0, true);
        const offsets = [2, 4, 6].map((at) => (move.getUint16(at, true) >> 4) - 2048);
        centres.set(id, centres.get(id).map((value, axis) => value + offsets[axis] * unit));
      }
    }
  },
};

// The library answers the server's pings by itself, which the server needs in order to go on sending a zone.
const socket = new WebSocket(address, "warpgarden", { perMessageDeflate: false });
const pending = new Map();
let lastId = 0;
let finished = false;

socket.on("close", (code, reason) => {
  if (!finished) fail(`The connection closed: ${reason.toString() || code}`);
});
socket.on("message", (data) => {
  const [type, ...fields] = decode(data);
  if (type === RESPONSE) {
    const [id, error, result] = fields;
    const { resolve, reject } = pending.get(id);
    pending.delete(id);
    if (error) reject(refusal(...error));
    else resolve(result);
  } else if (type === NOTIFICATION) {
    const [method, params] = fields;
    notifications[method]?.(...params); // Unknown ones are ignored, so that a newer server still works.
  }
});

function call(method, ...params) {
  socket.send(encode([REQUEST, ++lastId, method, params]));
  return new Promise((resolve, reject) => pending.set(lastId, { resolve, reject }));
}

async function walk(steps) {
  const start = performance.now();
  // `own` lags behind the steps, so only one from after the walk can show that the body has stopped.
  for (let number = 1; body.number <= steps || !body.resting; number++) {
    const command = [number <= steps ? 1 : 0, 0, 0, 0, false, false, false]; // Forward, and nothing else held.
    socket.send(encode([NOTIFICATION, "step", [number, command]]));
    // Timed from the start, so that late timers do not add up.
    await sleep(Math.max(0, start + (number * 1000) / STEPS_PER_SECOND - performance.now()));
  }
}

// Points just over the ground, nearest first. `place` seats an item at or below its point, so these miss table tops.
function spotsNear(feet, shape) {
  const range = [-3, -2, -1, 0, 1, 2, 3];
  // Offsets along all three axes, because on a planet any of them may be up.
  const points = range.flatMap((x) => range.flatMap((y) => range.map((z) => [feet[0] + x, feet[1] + y, feet[2] + z])));
  const ground = (point) =>
    shape.kind === "planet" ? point.map((v) => (v * (shape.radius + 0.1)) / Math.hypot(...point)) : point.with(1, 0.1);
  const distance = (spot) => Math.hypot(...spot.map((v, i) => v - feet[i]));
  // Many points drop to about the same spot, so keep one for each metre.
  const spots = new Map(points.map(ground).map((spot) => [spot.map(Math.round).join(), spot]));
  return [...spots.values()].filter((spot) => distance(spot) > 0.9).sort((a, b) => distance(a) - distance(b));
}

async function placeChair() {
  // The server knows what is free, and a refusal changes nothing, so asking is simpler than testing for overlaps.
  for (const spot of spotsNear(body.feet, shapes.get(body.zone))) {
    try {
      return await call("place", "chair", spot);
    } catch (error) {
      if (error.code !== "blocked") throw error;
    }
  }
  throw new Error("There is no free ground nearby.");
}

// Rounding first keeps a tiny negative number from printing as -0.00.
const metres = (point) => point.map((v) => (Math.round(v * 100) / 100).toFixed(2)).join(" ");

async function play() {
  const welcome = await call("hello", VERSION, name, secret);
  console.log(`joined ${welcome.world} as ${welcome.name}`);
  await call("ping"); // The zones and `own` come after the answer to `hello`, and a ping is answered after them.

  await walk(STEPS_PER_SECOND);
  console.log(`walked to ${metres(body.feet)}`);
  for (const [id, centre] of centres) console.log(`saw ${names.get(id)} at ${metres(centre)}`);

  await call("say", "Hello from JavaScript");
  const [id, , , position] = await placeChair();
  console.log(`placed chair ${id} at ${metres(position)}`);

  finished = true;
  socket.close(1000);
}
