// Hashes, signatures and canonical JSON, on Web Crypto alone: in Node, or in a page that came over HTTPS.

const { subtle } = globalThis.crypto ?? (await import("node:crypto")).webcrypto;
const ED25519 = { name: "Ed25519" };

export const utf8 = (text) => new TextEncoder().encode(text);
export const hex = (data) => Array.from(data, (byte) => byte.toString(16).padStart(2, "0")).join("");
export const fromHex = (text) => Uint8Array.from(text.match(/../g) ?? [], (pair) => parseInt(pair, 16));
export const fromBase64 = (text) => Uint8Array.from(atob(text), (letter) => letter.charCodeAt(0));
const joined = (parts) => Uint8Array.from(parts.flatMap((part) => [...part]));

export async function sha256(...parts) {
  return new Uint8Array(await subtle.digest("SHA-256", parts.length > 1 ? joined(parts) : parts[0]));
}

export async function hmac(secret, ...parts) {
  const key = await subtle.importKey("raw", secret, { name: "HMAC", hash: "SHA-256" }, false, ["sign"]);
  return new Uint8Array(await subtle.sign("HMAC", key, joined(parts)));
}

export function canonical(value) {
  if (Array.isArray(value)) return `[${value.map(canonical).join(",")}]`;
  if (value === null || typeof value !== "object") return JSON.stringify(value);
  const member = (key) => `${JSON.stringify(key)}:${canonical(value[key])}`;
  return `{${Object.keys(value).sort().map(member).join(",")}}`;
}

export const digest = (value) => sha256(utf8(canonical(value)));

/**
 * The keys to trust, by id, from each `public_key` in hex. A `register_key` is for checkpoints alone,
 * so it gets no id that a history could name. It throws for a key that is malformed.
 */
export async function trustedKeys(publicKeys) {
  const keys = new Map();
  for (const spelled of publicKeys) {
    const [, ofRegister] = /^[^\s+]+\+[0-9a-f]{8}\+([A-Za-z0-9+/]{44})$/.exec(spelled) ?? [];
    if (!ofRegister && !/^[0-9a-f]{64}$/i.test(spelled)) throw new Error(`${spelled} is not a public key`);
    const raw = ofRegister ? fromBase64(ofRegister).slice(1) : fromHex(spelled);
    const key = await subtle.importKey("raw", raw, ED25519, false, ["verify"]);
    const holds = (signature, text) => subtle.verify(ED25519, key, signature, utf8(text));
    keys.set(ofRegister ? Symbol(spelled) : hex(await sha256(raw)).slice(0, 16), { raw, holds });
  }
  return keys;
}

export function demand(holds, reason, seq) {
  if (!holds) throw Object.assign(new Error(reason), { seq, isFinding: true });
}

/** Why a check failed: what it demanded, or else that its input could not be taken apart. */
export const reasonOf = (error) => (error.isFinding ? error.message : "it is malformed");
