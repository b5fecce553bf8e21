// Checks that a table is in the register: a signed checkpoint (C2SP), and an audit path to it (RFC 6962).

import { demand, digest, fromBase64, hex, reasonOf, sha256, utf8 } from "./primitives.mjs";

const [LEAF, NODE, ED25519] = [[0], [1], [1]];

/**
 * The `verdict` on an answer of /v1/tables/{id}/inclusion, given that table's events and `keys` from
 * `trustedKeys`: "proved", with the entry's `index` and `seq` and the register's `size`; "unproved",
 * if no trusted key signed the checkpoint; or "unsound", with the `reason`.
 */
export async function checkInclusion({ entry, proof, checkpoint }, events, keys) {
  try {
    const { size, root, isTrusted } = await openCheckpoint(checkpoint, keys);
    const leaf = await sha256(LEAF, await digest(entry));
    demand(hex(await climb(leaf, entry.index, size, proof.map(fromBase64))) === root, "it leads to another root");
    const event = events[entry.seq - 1];
    demand(entry.source === "table" && entry.table === events[0]?.table, "its table is not in the file");
    demand(event, `the history stops before event ${entry.seq}, which was registered`);
    demand(event.hash === entry.head, `event ${entry.seq} is not the one that was registered`);
    return { verdict: isTrusted ? "proved" : "unproved", index: entry.index, seq: entry.seq, size };
  } catch (error) {
    return { verdict: "unsound", reason: reasonOf(error) };
  }
}

/** A C2SP tlog-proof, whose `extra` is the entry, as `checkInclusion` takes it. Null for other text. */
export function fromTlogProof(text) {
  const form = /^c2sp\.org\/tlog-proof@v1\nextra (\S+)\nindex (0|[1-9]\d*)\n((?:\S+\n)*)\n(.+)$/s;
  try {
    const [, extra, index, path, checkpoint] = form.exec(`${text.replaceAll("\r\n", "\n").trim()}\n`);
    const entry = JSON.parse(new TextDecoder().decode(fromBase64(extra)));
    return entry.index === Number(index) ? { entry, proof: path.match(/\S+/g) ?? [], checkpoint } : null;
  } catch {
    return null;
  }
}

async function openCheckpoint(note, keys) {
  const cut = note.lastIndexOf("\n\n") + 1;
  const text = note.slice(0, cut);
  const [, origin, size, root] = /^(.+)\n(0|[1-9]\d*)\n(.{44})\n/.exec(text);
  let isTrusted = false;
  for (const [, name, spelled] of note.slice(cut).matchAll(/^— (\S+) (\S+)$/gm)) {
    const signature = fromBase64(spelled);
    for (const { raw, holds } of name === origin ? keys.values() : []) {
      const id = (await sha256(utf8(`${name}\n`), ED25519, raw)).slice(0, 4);
      if (hex(id) !== hex(signature.slice(0, 4))) continue;
      demand(await holds(signature.slice(4), text), "the checkpoint's signature does not hold");
      isTrusted = true;
    }
  }
  return { size: Number(size), root: hex(fromBase64(root)), isTrusted };
}

/** The root of `size` leaves, from one leaf's hash and the hashes beside its path, the nearest first. */
async function climb(leaf, index, size, path) {
  demand(Number.isInteger(index) && index >= 0 && index < size, "its entry is past the register's end");
  demand((size === 1) === (path.length === 0), "its path has the wrong length");
  if (size === 1) return leaf;
  const left = 2 ** ((size - 1).toString(2).length - 1);
  const [nearer, sibling] = [path.slice(0, -1), path.at(-1)];
  if (index < left) return sha256(NODE, await climb(leaf, index, left, nearer), sibling);
  return sha256(NODE, sibling, await climb(leaf, index - left, size - left, nearer));
}
