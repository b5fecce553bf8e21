// A live table's score sheet: fetched when it is looked at, and again once the table has added to it.

import { call } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { Results } from "../api/results.js";
import { redraw } from "../page/app.js";

const PAGE = 100;

export class ScoreSheet {
  /** The service's answer, with every line from `first` on. Null until it has come. */
  data = null;
  problem = null;
  /** How many of the earliest lines are left out. A long sheet opens at its end. */
  first = null;
  #path;
  #view = null;
  #asked = null;
  #loads = 0;

  constructor(id) {
    this.#path = `${tablePath(id)}/score-sheet`;
    this.results = new Results((part) => call("GET", `${tablePath(id)}/${part}`), redraw);
  }

  follow(view) {
    this.#view = view;
  }

  /** For whatever draws the sheet. It returns at once, and redraws when there is news. */
  keepFresh() {
    const { deals_played: played, deal, status } = this.#view;
    this.first ??= Math.max(0, played - PAGE);
    const wanted = [this.first, played, deal?.number, status].join();
    if (wanted !== this.#asked) this.#load();
    this.#asked = wanted;
    return this;
  }

  showEarlier() {
    this.first = Math.max(0, this.first - PAGE);
    redraw();
  }

  /** Has it fetched again when it is next drawn. A reversal changes the sheet and not the table. */
  refresh() {
    this.#asked = this.problem = null;
    redraw();
  }

  /** Only the newest load counts, since a refresh asks for the same lines as the one before it. */
  async #load() {
    const load = ++this.#loads;
    let [sheet, lines, problem] = [null, [], null];
    try {
      for (let after = this.first; after !== null; after = sheet.next) {
        sheet = await call("GET", this.#path, { query: { after, limit: 500 } });
        lines.push(...sheet.lines);
      }
    } catch (refusal) {
      problem = refusal;
    }
    if (load !== this.#loads) return;
    [this.data, this.problem] = [problem ? null : { ...sheet, lines }, problem];
    redraw();
  }
}
