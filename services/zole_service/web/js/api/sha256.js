// SHA-256 (FIPS 180-4) of 32 bytes. Web Crypto is missing on a page that came over plain HTTP.

const PRIMES = [];
for (let n = 2; PRIMES.length < 64; n++) if (PRIMES.every((prime) => n % prime)) PRIMES.push(n);

const fractionBits = (root) => ((root % 1) * 2 ** 32) | 0;
const START = PRIMES.slice(0, 8).map((prime) => fractionBits(Math.sqrt(prime)));
const ROUND_CONSTANTS = PRIMES.map((prime) => fractionBits(Math.cbrt(prime)));
// What fills the one block: a set bit, zeros, and the message's length in bits.
const PADDING = [1 << 31, 0, 0, 0, 0, 0, 0, 256];

const rotate = (word, bits) => (word >>> bits) | (word << (32 - bits));

/** Hashes 64 hex digits, as the bytes that they spell, `times` times over. */
export function hashed(hex, times = 1) {
  let words = hex.match(/.{8}/g).map((digits) => parseInt(digits, 16));
  for (let done = 0; done < times; done++) words = compress([...words, ...PADDING]);
  return words.map((word) => (word >>> 0).toString(16).padStart(8, "0")).join("");
}

function compress(schedule) {
  for (let i = 16; i < 64; i++) {
    const [early, late] = [schedule[i - 15], schedule[i - 2]];
    const mixedEarly = rotate(early, 7) ^ rotate(early, 18) ^ (early >>> 3);
    const mixedLate = rotate(late, 17) ^ rotate(late, 19) ^ (late >>> 10);
    schedule[i] = (schedule[i - 16] + mixedEarly + schedule[i - 7] + mixedLate) | 0;
  }
  let [a, b, c, d, e, f, g, h] = START;
  for (let i = 0; i < 64; i++) {
    const choice = (e & f) ^ (~e & g);
    const majority = (a & b) ^ (a & c) ^ (b & c);
    const sumOfE = rotate(e, 6) ^ rotate(e, 11) ^ rotate(e, 25);
    const sumOfA = rotate(a, 2) ^ rotate(a, 13) ^ rotate(a, 22);
    const added = h + sumOfE + choice + ROUND_CONSTANTS[i] + schedule[i];
    [a, b, c, d, e, f, g, h] = [(added + sumOfA + majority) | 0, a, b, c, (d + added) | 0, e, f, g];
  }
  return [a, b, c, d, e, f, g, h].map((word, i) => (word + START[i]) | 0);
}
