// Something that a screen fetches, and draws as loading, as failed or as there.

import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { failure } from "../page/notices.js";

export class Fetched {
  data = null;
  problem = null;
  #get;
  #asked = 0;

  constructor(get) {
    this.#get = get;
    this.load();
  }

  /** What was there stays on show until the newest answer has come. */
  async load() {
    const asked = ++this.#asked;
    const answer = await this.#get().then(
      (data) => ({ data, problem: null }),
      (problem) => ({ problem }),
    );
    if (asked !== this.#asked) return;
    Object.assign(this, answer);
    redraw();
  }

  draw(drawData) {
    if (this.problem) return failure(this.problem, () => this.load());
    return this.data ? drawData(this.data) : h("p.soft", t("loading"));
  }
}
