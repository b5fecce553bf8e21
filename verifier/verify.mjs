// Checks an export's histories, and with --inclusion that a table is in the register. The checks are in the
// modules beside this one, which a page can import too. A repeated key or `1.0` is read as JSON.parse does.
//
//     node verify.mjs FILE [PUBLIC_KEY...] [--inclusion FILE]...
//
// Exit status: 0 proved, 1 not sound, 2 unreadable, 3 consistent but unproved.

import { readFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { gunzipSync } from "node:zlib";

import { checkHistory, forkOf, runsOf } from "./history.mjs";
import { checkInclusion, fromTlogProof } from "./inclusion.mjs";
import { trustedKeys } from "./primitives.mjs";

const USAGE = "Usage: node verify.mjs FILE [PUBLIC_KEY...] [--inclusion FILE]...";
const TIME = /^\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d{1,3}0*)?(Z|[+-]\d\d:\d\d)$/;
const DOUBTS = { untrusted_key: "a key is not trusted", no_close: "it has no close" };

function readText(path) {
  const raw = readFileSync(path);
  return (raw[0] === 0x1f && raw[1] === 0x8b ? gunzipSync(raw) : raw).toString();
}

/** A time as the service spells it. JSON tools drop its trailing zeros, or move it to their own zone. */
function asFirstWritten(_, value) {
  return (typeof value === "string" && TIME.test(value) && new Date(value).toJSON()) || value;
}

function parse(text, place) {
  try {
    return JSON.parse(text.trim(), asFirstWritten);
  } catch {
    throw new Error(`${place}: not JSON`);
  }
}

function readTables(path) {
  const tables = [];
  for (const [index, line] of readText(path).split("\n").entries()) {
    if (!line.trim()) continue;
    const event = parse(line, `line ${index + 1}`);
    if (event?.register && !("seq" in event)) continue; // A period's proof is for `zole audit verify`.
    if (!/^[0-9a-f]{20}$/.test(event?.table)) throw new Error(`line ${index + 1}: not an event`);
    if (!tables.length || (event.seq === 1 && event.table !== tables.at(-1)[0].table)) tables.push([]);
    tables.at(-1).push(event);
  }
  if (!tables.length) throw new Error("line 1: there are no events");
  return tables;
}

function readInclusion(path) {
  const text = readText(path);
  return fromTlogProof(text) ?? { ...parse(text, path) };
}

async function readArguments() {
  try {
    const options = { inclusion: { type: "string", multiple: true } };
    const { values, positionals } = parseArgs({ options, allowPositionals: true });
    const [path, ...publicKeys] = positionals;
    if (!path) throw new Error(USAGE);
    const inclusions = (values.inclusion ?? []).map(readInclusion);
    return { keys: await trustedKeys(publicKeys), tables: readTables(path), inclusions };
  } catch (error) {
    console.error(error.message);
    process.exit(2);
  }
}

function tellHistory({ verdict, seq, reason, doubt, events, shuffles }) {
  if (verdict === "unsound") return `not sound at seq ${seq}: ${reason}`;
  return `${doubt ? `unproved, as ${DOUBTS[doubt]}` : "proved"} (${events} events, ${shuffles} shuffles)`;
}

/** Whose word a run of deals rests on, and what choices were left. */
function tellRun({ first, last, shuffle: { restsOn, missed, looseEntropy, cutBySeat } }) {
  const text = [
    restsOn.length ? `on the word of ${restsOn.join(", ")}` : "on no player's word",
    looseEntropy && "loose entropy, whose last sender could have chosen the cards",
    ...missed.map((player) => `${player} missed a reveal, a choice between two deals`),
    cutBySeat !== null && `seat ${cutBySeat} cut by hand, a choice among 25`,
  ].filter(Boolean).join("; ");
  return `  ${first === last ? `deal ${first} rests` : `deals ${first} to ${last} rest`} ${text}`;
}

function tellInclusion({ verdict, reason, seq, index, size }) {
  if (verdict === "unsound") return `its inclusion proof does not hold: ${reason}`;
  const doubt = verdict === "proved" ? "" : `, but unproved, as ${DOUBTS.untrusted_key}`;
  return `in the register up to seq ${seq}${doubt} (entry ${index} of ${size})`;
}

const { keys, tables, inclusions } = await readArguments();
const verdicts = new Set();
const longest = new Map();
for (const events of tables) {
  const { table } = events[0];
  const earlier = longest.get(table) ?? [];
  let found = await checkHistory(events, keys);
  const seq = forkOf(events, earlier) ?? forkOf(earlier, events);
  if (seq && found.verdict !== "unsound") found = { verdict: "unsound", seq, reason: "it is a fork of an earlier one" };
  if (events.length > earlier.length) longest.set(table, events);
  console.log([`${table}: ${tellHistory(found)}`, ...runsOf(found.deals ?? []).map(tellRun)].join("\n"));
  verdicts.add(found.verdict);
}
for (const inclusion of inclusions) {
  const table = longest.has(inclusion.entry?.table) ? inclusion.entry.table : "another table";
  const found = await checkInclusion(inclusion, longest.get(table) ?? [], keys);
  console.log(`${table}: ${tellInclusion(found)}`);
  verdicts.add(found.verdict);
}
process.exitCode = verdicts.has("unsound") ? 1 : verdicts.has("unproved") ? 3 : 0;
