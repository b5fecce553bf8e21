// The standings for a screen in the club's room: large, and turning their own pages.

import { phoneCorner } from "../hall/parts.js";
import { playLink } from "../page/address.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { nameParts, standingsTable } from "./standings.js";
import { describeStage, describeWait, minutesAndSeconds, titleOf } from "./words.js";

// The style sheet sizes the text so that this many rows, of one line each, fit the window's height.
const ROWS = 10;
const LONG_NAME = 20;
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
    const names = nameParts(view);
    const drawName = ({ player }) => {
      const { name, suffix } = names.get(player);
      const props = { title: name, class: name.length > LONG_NAME && "long" };
      return [h("span.name", props, name), suffix];
    };
    return frame(
      "room",
      h("a.button.quiet", { href: playLink({ tournament: id, invite }) }, t("tournament.back")),
      h(
        "header",
        roundClock(tournament),
        h(
          "div.heading",
          h("h1.name", { title: titleOf(view), dir: "auto" }, titleOf(view)),
          h(
            "p.progress",
            h("span.tag.gold", describeStage(view)),
            " ",
            isConnected ? describeWait(tournament) : h("span.loss", t("reconnecting")),
            " ",
            pages > 1 && h("span.tag.light", `${page + 1}/${pages}`),
          ),
        ),
        view.venue === "hall" && phoneCorner(tournament),
      ),
      h(
        "div.columns",
        columns.map((column) => standingsTable(tournament, column, drawName)),
      ),
      rows.length === 0 && h("p", t("tournament.nobody")),
    );
  }
}

function roundClock({ view, round, clock }) {
  const isOn = view.status === "playing" && round?.status !== "finished";
  if (!isOn || !view.round_ends_at) return null;
  const ms = round?.status === "last_deal" ? 0 : clock.msUntil(view.round_ends_at);
  if (ms === 0) return h("b.round-clock.loss", t("tournament.time_up"));
  return h("b.round-clock", { role: "timer" }, minutesAndSeconds(ms));
}
