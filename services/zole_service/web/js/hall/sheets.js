// Typing a round's score sheets: a table's number, Enter, each score, Enter.

import { Fetched } from "../api/fetched.js";
import { amount } from "../felt/explanation.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { choice, field } from "../page/fields.js";
import { dateAndTime, signed, t } from "../page/language.js";
import { announce, explain } from "../page/notices.js";

const sum = (numbers) => numbers.reduce((total, n) => total + n, 0);

/** A whole number with either kind of minus, or null. */
function scoreOf(text) {
  const typed = text.trim().replace(/^[−–]/, "-");
  return /^[+-]?\d{1,6}$/.test(typed) ? Number(typed) : null;
}

function focus(id) {
  const input = document.getElementById(id);
  input?.focus();
  input?.select();
}

/** One table's sheet as it is being typed. */
class Draft {
  note = "";
  /** Why it is not saved: a function, so that the words follow the language. */
  fault = null;
  /** The last score follows from the others until someone types it. */
  #isLastTyped = false;

  constructor(round, table) {
    [this.round, this.table] = [round, table];
    this.texts = table.players.map((_, seat) => String(table.points?.[seat] ?? ""));
  }

  get key() {
    return `${this.round}/${this.table.number}`;
  }

  get points() {
    return this.texts.map(scoreOf);
  }

  type(seat, text) {
    const last = this.texts.length - 1;
    [this.texts[seat], this.fault] = [text, null];
    if (seat === last) this.#isLastTyped = text !== "";
    else if (!this.#isLastTyped) {
      const others = this.points.slice(0, last);
      this.texts[last] = others.includes(null) ? "" : String(-sum(others));
    }
  }
}

export class Sheets {
  #hall;
  /** An earlier round that the secretary has turned back to, or null for the latest. */
  #earlier = null;
  #fetched = null;
  #fetchedFor = null;
  #draft = null;
  /** Drafts that the service has not taken, by their keys. They stay until someone has seen to them. */
  #unsaved = new Map();
  #noSuchTable = null;

  constructor(hall) {
    this.#hall = hall;
  }

  get number() {
    return this.#earlier ?? this.#hall.view.round;
  }

  get #round() {
    const round = this.#fetched.data;
    return round?.round === this.number ? round : null;
  }

  /** Every fetch of the hall gives a new view, so a round that failed to load is asked for again. */
  #keepUp() {
    if (this.#fetchedFor === this.#hall.view) return;
    // Once another round is seated, the sheets that come in are that round's.
    if (this.#fetchedFor && this.#fetchedFor.round !== this.#hall.view.round) this.#earlier = null;
    this.#fetchedFor = this.#hall.view;
    if (this.#fetched) this.#fetched.load();
    else this.#fetched = new Fetched(() => this.#hall.get(`rounds/${this.number}`));
  }

  #turnTo(number) {
    this.#earlier = number === this.#hall.view.round ? null : number;
    this.#draft = this.#fetchedFor = null;
    redraw();
  }

  #find(event) {
    event.preventDefault();
    const input = event.currentTarget.elements.table;
    const table = this.#round.tables.find(({ number }) => number === Number(input.value));
    if (table) {
      input.value = "";
      return this.#open(new Draft(this.number, table));
    }
    this.#noSuchTable = input.value;
    redraw();
    input.select();
  }

  #open(draft) {
    this.#draft = this.#unsaved.get(draft.key) ?? draft;
    this.#noSuchTable = null;
    redraw();
    focus("score-0");
  }

  #close() {
    this.#unsaved.delete(this.#draft.key);
    this.#draft = null;
    redraw();
    focus("table-number");
  }

  /** Enter goes on to the next field, and from the last one it saves. */
  #onKey(event) {
    if (event.key === "Escape") return this.#close();
    const inputs = [...event.currentTarget.querySelectorAll("input")];
    const next = inputs.includes(event.target) && inputs[inputs.indexOf(event.target) + 1];
    if (event.key !== "Enter" || !next) return;
    event.preventDefault();
    focus(next.id);
  }

  /** The keyboard is free for the next sheet at once, without waiting for the answer. */
  async #save(event) {
    event.preventDefault();
    const draft = this.#draft;
    const { points, round, table } = draft;
    const note = draft.note.trim() || undefined;
    const refuse = (id, fault) => {
      draft.fault = fault;
      redraw();
      focus(id);
    };
    const [gap, total] = [points.indexOf(null), sum(points)];
    if (gap >= 0) return refuse(`score-${gap}`, () => t("sheet.not_a_number"));
    if (total !== 0) return refuse("score-0", () => t("sheet.not_zero", { sum: signed(total) }));
    if (String(points) === String(table.points)) return this.#close();
    if (table.version > 0 && !note) return refuse("sheet-note", () => t("sheet.needs_note"));
    this.#close();
    const part = `rounds/${round}/tables/${table.number}/result`;
    try {
      await this.#hall.change("PUT", part, { points, note, replaces: table.version });
      announce(t("sheet.saved", { n: table.number }));
    } catch (problem) {
      draft.fault = () => explain(problem);
      this.#unsaved.set(draft.key, draft);
      redraw();
    }
  }

  /** A refused sheet is opened beside what its table has now, which saving then replaces. */
  async #reopen(draft) {
    const round = await this.#hall.get(`rounds/${draft.round}`).catch(() => null);
    const table = round?.tables[draft.table.number - 1] ?? draft.table;
    if (String(table.players) !== String(draft.table.players)) draft.texts.fill("");
    draft.table = table;
    this.#open(draft);
  }

  draw() {
    const { view } = this.#hall;
    if (view.round === 0) return null;
    this.#keepUp();
    const round = this.#round;
    const rounds = Array.from({ length: view.round }, (_, index) => [index + 1, index + 1]);
    const onchange = ({ target }) => this.#turnTo(Number(target.value));
    return h(
      "section.panel.sheets",
      { key: "sheets" },
      h(
        "div.beside",
        h("h2", t("sheet.of_round", { n: this.number })),
        choice(t("hall.round"), { name: "round", value: this.number, onchange }, rounds),
      ),
      round && view.status === "playing" && this.#finder(),
      this.#draft && this.#form(this.#draft),
      [...this.#unsaved.values()].map((draft) => draft !== this.#draft && this.#warning(draft)),
      round ? this.#tables(round) : this.#fetched.draw(() => h("p.soft", t("loading"))),
    );
  }

  #finder() {
    const mounted = (input) => this.#draft ?? input.focus({ preventScroll: true });
    const props = { inputmode: "numeric", autocomplete: "off", required: true, mounted };
    return [
      h(
        "form.beside",
        { key: this.number, onsubmit: (event) => this.#find(event) },
        field(t("sheet.find"), h("input", { id: "table-number", name: "table", ...props })),
        h("button", t("tournament.open")),
      ),
      this.#noSuchTable &&
        h("p.loss", { role: "alert" }, t("sheet.no_table", { n: this.#noSuchTable })),
    ];
  }

  #form(draft) {
    const [{ table }, { names, view }] = [draft, this.#hall];
    const input = (id, value, type, more) => {
      const oninput = ({ target }) => {
        type(target.value);
        redraw();
      };
      return h("input", { id, value, oninput, autocomplete: "off", ...more });
    };
    const seat = (entrant, index) =>
      h(
        "label.score",
        h("span", names.get(entrant)),
        input(`score-${index}`, draft.texts[index], (text) => draft.type(index, text)),
      );
    const version = ({ points, at, note }) =>
      h("li", `${dateAndTime(at)}: ${points.map(signed).join(" ")} `, note && h("bdi", note));
    const note = input("sheet-note", draft.note, (text) => (draft.note = text), { maxlength: 200 });
    return h(
      "form.draft",
      { key: draft.key, onsubmit: (e) => this.#save(e), onkeydown: (e) => this.#onKey(e) },
      h("h3", t("sheet.of", { round: draft.round, table: table.number })),
      table.players.map(seat),
      table.version > 0 && [
        h("p.soft", t("sheet.versions")),
        h("ol.soft.versions", table.versions.map(version)),
        field(t("sheet.note"), note),
      ],
      draft.fault && h("p.loss", { role: "alert" }, draft.fault()),
      h(
        "div.buttons",
        view.status === "playing" && h("button.primary", t("sheet.save")),
        h("button", { type: "button", onclick: () => this.#close() }, t("cancel")),
      ),
    );
  }

  #warning(draft) {
    const place = t("sheet.of", { round: draft.round, table: draft.table.number });
    return h(
      "div.failure",
      { key: draft.key, role: "alert" },
      h("p", t("sheet.unsaved", { place }), " ", draft.fault?.()),
      h("button", { onclick: () => this.#reopen(draft) }, t("sheet.reopen")),
    );
  }

  #tables({ round, tables }) {
    const missing = tables.filter(({ finished }) => !finished).map(({ number }) => number);
    const tile = (table) =>
      h(
        "button",
        {
          key: table.number,
          class: !table.finished && "missing",
          onclick: () => this.#open(new Draft(round, table)),
        },
        h("b", t("tournament.table_number", { n: table.number })),
        h("small", table.points?.map((n) => [amount(n), " "]) ?? t("sheet.none")),
        table.version > 1 && h("small", t("sheet.corrected")),
      );
    return [
      h(
        "p.missing-sheets",
        missing.length > 0 ? t("sheet.missing", { tables: missing.join(", ") }) : t("sheet.all_in"),
      ),
      h("div.tiles", tables.map(tile)),
    ];
  }
}
