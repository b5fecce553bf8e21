// A list that the API gives a page at a time, with its "Show more", its failure and its empty note.

import { redraw } from "./app.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { failure } from "./notices.js";

export class PagedList {
  items = [];
  /** The latest answer, for what it holds beside the items. */
  page = null;
  #name;
  #fetch;
  #problem = null;
  #isLoading = false;

  /** `fetch(after)` resolves to a page, which has its items under `name`. */
  constructor(name, fetch) {
    [this.#name, this.#fetch] = [name, fetch];
    this.#more();
  }

  get isEmpty() {
    return this.items.length === 0 && !this.#problem;
  }

  /** `row` draws one item, and `none` is said if there is no item. */
  draw(row, none) {
    return [this.items.length > 0 && h("ul.rows", this.items.map(row)), this.#end(none)];
  }

  async #more() {
    [this.#problem, this.#isLoading] = [null, true];
    try {
      this.page = await this.#fetch(this.page?.next);
      this.items = [...this.items, ...this.page[this.#name]];
    } catch (problem) {
      this.#problem = problem;
    }
    this.#isLoading = false;
    redraw();
  }

  #end(none) {
    const more = () => {
      this.#more();
      redraw();
    };
    if (this.#isLoading) return h("p.soft", t("loading"));
    if (this.#problem) return failure(this.#problem, more);
    if (this.page.next !== null) return h("button", { onclick: more }, t("show_more"));
    return this.items.length === 0 && h("p.soft", none);
  }
}
