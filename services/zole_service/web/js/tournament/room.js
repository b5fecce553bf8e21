// The standings for a screen in the club's room: large, and turning their own pages.

import { tableLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { standingsTable } from "./standings.js";
import { describeStage, describeWait, titleOf } from "./words.js";

// The style sheet sizes the text so that this many rows fit the window's height.
const ROWS = 10;
const TURN_EVERY_MS = 10_000;
const TWO_COLUMNS = "(min-width: 1000px) and (min-aspect-ratio: 3/2)";

export class Room {
  #turns = 0;
  #timer = setInterval(() => {
    this.#turns++;
    redraw();
  }, TURN_EVERY_MS);

  close() {
    clearInterval(this.#timer);
  }

  draw(tournament) {
    const { id, invite, view, isConnected } = tournament;
    const size = ROWS * (matchMedia(TWO_COLUMNS).matches ? 2 : 1);
    const pages = Math.max(1, Math.ceil(view.standings.length / size));
    const page = this.#turns % pages;
    const rows = view.standings.slice(page * size, (page + 1) * size);
    const columns = [rows.slice(0, ROWS), rows.slice(ROWS)].filter(({ length }) => length > 0);
    return frame(
      "room",
      h("a.button.quiet", { href: tableLink({ tournament: id, invite }) }, t("tournament.back")),
      h("h1", h("bdi", titleOf(view))),
      h(
        "p.progress",
        h("span.tag.gold", describeStage(view)),
        " ",
        isConnected ? describeWait(tournament) : h("span.loss", t("reconnecting")),
        " ",
        pages > 1 && h("span.tag.light", `${page + 1}/${pages}`),
      ),
      h(
        "div.columns",
        columns.map((column) => standingsTable(tournament, column)),
      ),
      rows.length === 0 && h("p", t("tournament.nobody")),
    );
  }
}
