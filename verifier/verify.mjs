// Checks an export's chain, sealed parts, signatures and shuffles, as docs/contributors/events.md specifies them.
// It does not know the rules of play, and reads a repeated key or `1.0` as JSON.parse does.
//
//     node verify.mjs FILE [PUBLIC_KEY...]
//
// Exit status: 0 proved, 1 not sound, 2 unreadable, 3 consistent but unproved.

import { createHash, createHmac, createPublicKey, verify } from "node:crypto";
import { readFileSync } from "node:fs";
import { gunzipSync } from "node:zlib";

const PACK = "QC QS QH QD JC JS JH JD AD TD KD 9D 8D 7D AC TC KC 9C AS TS KS 9S AH TH KH 9H".split(" ");
const SIGNED = ["deal_finished", "deal_voided", "table_closed"];
const ZEROS = Buffer.alloc(32);

const bytes = (hex) => Buffer.from(hex, "hex");
const sha256 = (data) => createHash("sha256").update(data).digest();
const digest = (value) => sha256(canonical(value)).toString("hex");
const same = (one, other) => canonical(one) === canonical(other);

function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const member = (key) => `${JSON.stringify(key)}:${canonical(value[key])}`;
  return `{${Object.keys(value).sort().map(member).join(",")}}`;
}

function* randomBytes({ seed, pool }, purpose) {
  for (let i = 0; ; i++) {
    const counter = Buffer.alloc(4);
    counter.writeUInt32BE(i);
    yield* createHmac("sha256", seed).update(`${purpose}\0`).update(pool).update(counter).digest();
  }
}

function below(n, stream) {
  for (;;) {
    const byte = stream.next().value;
    if (byte < 256 - (256 % n)) return byte % n;
  }
}

function shuffle(stream) {
  const cards = [...PACK];
  for (let last = 25; last >= 1; last--) {
    const other = below(last + 1, stream);
    [cards[last], cards[other]] = [cards[other], cards[last]];
  }
  return cards;
}

function deal(source, position) {
  const pack = shuffle(randomBytes(source, "shuffle"));
  const cards = [...pack.slice(position), ...pack.slice(0, position)];
  const hands = [0, 4, 8].map((at) => {
    const held = [...cards.slice(at, at + 4), ...cards.slice(at + 12, at + 16)];
    return PACK.filter((card) => held.includes(card));
  });
  return { hands, talon: cards.slice(24) };
}

function draw(source, seats) {
  const rank = (card) => (PACK.indexOf(card) < 14 ? PACK.indexOf(card) : 14 + "ATK9".indexOf(card[0]));
  const stream = randomBytes(source, "draw");
  const rounds = [];
  let drawing = [...Array(seats).keys()];
  while (drawing.length > 1) {
    const pack = shuffle(stream);
    const round = drawing.map((seat, place) => ({ seat, card: pack[place] }));
    const best = Math.min(...round.map(({ card }) => rank(card)));
    drawing = round.filter(({ card }) => rank(card) === best).map(({ seat }) => seat);
    rounds.push(round);
  }
  return { dealer: drawing[0], rounds };
}

function demand(holds, reason, seq) {
  if (!holds) throw Object.assign(new Error(reason), { seq });
}

class History {
  last = { seq: 0, hash: ZEROS.toString("hex"), at: "" };
  next = { seed: null, pool: ZEROS };
  withheld = [];
  shuffles = 0;
  untrusted = false;

  constructor(keys) {
    this.keys = keys;
  }

  add(event) {
    this.checkChain(event);
    this.checkSignature(event);
    this.checkShuffle(event);
    this.last = event;
  }

  checkChain({ hash, opened, signature, ...chained }) {
    const { last } = this;
    demand(last.type !== "table_closed", "it comes after the close");
    demand(chained.seq === last.seq + 1, "it is out of its place");
    demand(last.seq === 0 || chained.table === last.table, "it is of another table");
    demand(digest(chained) === hash, "its hash does not match");
    demand(chained.prev === last.hash, "it does not follow the event before it");
    demand(chained.at >= last.at, "its time goes backwards");
    if (opened !== undefined) demand(digest(opened) === chained.sealed, "that is not what was sealed");
    else if (chained.sealed) this.withheld.push(chained);
    if (SIGNED.includes(chained.type)) {
      const over = chained.type === "table_closed" ? Infinity : chained.data.deal;
      const due = this.withheld.find(({ data }) => data.deal <= over);
      demand(!due, "its sealed part is withheld", due?.seq);
    }
  }

  checkSignature({ table, seq, hash, type, signature }) {
    demand(SIGNED.includes(type) === (signature !== undefined), "a signature is missing or misplaced");
    if (signature === undefined) return;
    const key = this.keys.get(signature.key);
    const message = Buffer.from(`zole-event-v1\n${table}\n${seq}\n${hash}`);
    if (key) demand(verify(null, message, key, bytes(signature.value)), "its signature does not hold");
    else this.untrusted = true;
  }

  checkShuffle({ type, data, opened }) {
    const { next, current } = this;
    if (type === "table_created") {
      this.options = data;
    } else if (type === "seed_committed") {
      next.seed = opened && bytes(opened.data.seed);
      if (opened) demand(sha256(next.seed).equals(bytes(data.commitment)), "the seed breaks its commitment");
    } else if (type === "entropy_added") {
      next.pool = sha256(Buffer.concat([next.pool, bytes(data.digest)]));
    } else if (type === "dealer_drawn" && next.seed) {
      demand(same(data, draw(next, this.options.seats)), "the seed gives another draw");
    } else if (type === "deal_started") {
      demand(next.seed !== null, "no seed was committed to");
      [this.current, this.next] = [next, { seed: null, pool: ZEROS }];
    } else if (type === "pack_cut" && current.seed) {
      current.position = data.position;
      const auto = 1 + below(25, randomBytes(current, "cut"));
      demand(this.options.rules.cut === "manual" || data.position === auto, "the seed gives another cut");
    } else if (type === "cards_dealt" && current.seed && opened && !this.options.preset_deals) {
      demand(current.position >= 1 && current.position <= 25, "the pack was not cut");
      demand(same(opened.data, deal(current, current.position)), "the shuffle gives other cards");
      this.shuffles++;
    }
  }
}

function unreadable(reason) {
  console.error(reason);
  process.exit(2);
}

function readKey(hex) {
  if (!/^[0-9a-f]{64}$/i.test(hex)) unreadable(`${hex} is not a public key`);
  const jwk = { kty: "OKP", crv: "Ed25519", x: bytes(hex).toString("base64url") };
  return [sha256(bytes(hex)).toString("hex").slice(0, 16), createPublicKey({ key: jwk, format: "jwk" })];
}

function readTables(path) {
  let text;
  try {
    const raw = readFileSync(path);
    text = (raw[0] === 0x1f && raw[1] === 0x8b ? gunzipSync(raw) : raw).toString();
  } catch (error) {
    unreadable(error.message);
  }
  const tables = [];
  text.split("\n").forEach((line, index) => {
    if (!line.trim()) return;
    let event;
    try {
      event = JSON.parse(line.trim());
    } catch {
      unreadable(`line ${index + 1}: not JSON`);
    }
    if (!/^[0-9a-f]{20}$/.test(event?.table)) unreadable(`line ${index + 1}: not an event`);
    if (!tables.length || (event.seq === 1 && event.table !== tables.at(-1)[0].table)) tables.push([]);
    tables.at(-1).push(event);
  });
  return tables.length ? tables : unreadable("line 1: there are no events");
}

function judge(events, keys) {
  const history = new History(keys);
  try {
    for (const event of events) history.add(event);
  } catch (error) {
    const reason = error instanceof TypeError ? "it is malformed" : error.message;
    return [1, `not sound at seq ${error.seq ?? history.last.seq + 1}: ${reason}`];
  }
  const checked = `${events.length} events, ${history.shuffles} shuffles`;
  if (history.untrusted) return [3, `unproved, as a key is not trusted (${checked})`];
  if (history.last.type !== "table_closed") return [3, `unproved, as it has no close (${checked})`];
  return [0, `proved (${checked})`];
}

const [path, ...publicKeys] = process.argv.slice(2);
if (!path) unreadable("Usage: node verify.mjs FILE [PUBLIC_KEY...]");
const keys = new Map(publicKeys.map(readKey));
const statuses = new Set();
for (const events of readTables(path)) {
  const [status, verdict] = judge(events, keys);
  console.log(`${events[0].table}: ${verdict}`);
  statuses.add(status);
}
process.exitCode = [1, 3].find((status) => statuses.has(status)) ?? 0;
