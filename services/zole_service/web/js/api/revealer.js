// The reader's part in a table's shuffles, or in a tournament's lot. It asks them nothing.

import { newChain, valueBehind } from "./chains.js";
import { call } from "./player.js";

export class Revealer {
  #path;
  /** For each kind of request, the occasion on which it was last sent. */
  #sent = {};

  constructor(path) {
    this.#path = path;
  }

  /** Takes each view of a table. */
  follow({ reveal, you, has_chain: hasChain, next_commitment: commitment, seats, status }) {
    if (status === "closed" || you === null || seats[you].left) return;
    // The seed and the tips must be fixed, and the same as when this value was first asked for.
    const isFixed = reveal?.commitment === commitment && reveal.tips.length === seats.length;
    const { isSpent } = isFixed ? this.reveal(reveal.tips[you], reveal) : {};
    if (hasChain === false || isSpent) {
      this.#send("chains", commitment, () => ({ entropy_chain: newChain() }));
    }
  }

  /** Sends the value behind the reader's `tip`, for what a view's `reveal` says is fixed. */
  reveal(tip, { deal, commitment, tips, deadline }) {
    const terms = JSON.stringify([this.#path, deal, commitment, tips]);
    const found = valueBehind(tip, terms);
    // A failover can lose a value. It is then sent again when its deadline starts.
    if (found.value) this.#send("reveals", terms + deadline, () => ({ value: found.value }));
    return found;
  }

  #send(part, occasion, body) {
    if (this.#sent[part] === occasion) return;
    this.#sent[part] = occasion;
    call("POST", `${this.#path}/${part}`, { body: body() }).catch((problem) => {
      // A refusal needs no word: the deal goes on without this value, and the history says so.
      if (!problem.code) throw problem;
      if (problem.isTransient) delete this.#sent[part];
    });
  }
}
