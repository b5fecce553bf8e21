// The secretary's list of entrants: typing and loading them, and correcting or withdrawing one.

import { Fetched } from "../api/fetched.js";
import { call } from "../api/player.js";
import { closeDialog, confirmThen, openDialog, redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { checkbox, choice, field, textField } from "../page/fields.js";
import { language, t } from "../page/language.js";
import { complain, explain, notify } from "../page/notices.js";
import { byName, matches } from "./hall.js";
import { folded, sendingForm } from "./parts.js";

const MOST_FOUND = 8;
const ENCODINGS = ["utf-8", "windows-1257", "utf-16"];

const personFields = ({ name, club } = {}) =>
  h(
    "div.fields",
    textField(t("entrant.name"), "name", { value: name, required: true, maxlength: 60 }),
    textField(t("entrant.club"), "club", { value: club, maxlength: 60 }),
  );

export class Entrants {
  #hall;
  #season = null;
  #sought = "";
  /** What became of the last file: a function, so that the words follow the language. */
  #report = null;

  constructor(hall) {
    this.#hall = hall;
  }

  draw() {
    const { view } = this.#hall;
    const takesEntries = !this.#hall.tournament.isOver && view.round < view.rounds;
    const content = [
      takesEntries && [
        view.round > 0 && h("p.soft", t("entrant.late")),
        this.#typing(),
        view.season && this.#fromSeason(),
        this.#loading(),
      ],
      view.standings.length > 0 && this.#search(),
    ];
    const title = t("entrant.title", { n: view.standings.length });
    return view.status === "open"
      ? h("section.panel.entry-list", h("h2", title), content)
      : folded("entry-list", title, content);
  }

  async #enter(body) {
    const { name, number } = await this.#hall.change("POST", "entrants", body);
    notify(t("entrant.entered", { name, number }));
  }

  /** The form is emptied at once, so that the next name can be typed while this one is sent. */
  #typing() {
    const onsubmit = (event) => {
      event.preventDefault();
      const form = event.currentTarget;
      const { name, club, namesake } = Object.fromEntries(new FormData(form));
      form.reset();
      form.elements.name.focus();
      const body = { name: name.trim(), club: club.trim() || undefined };
      this.#enter({ ...body, namesake: namesake && true }).catch((problem) =>
        this.#tell("loss", () => `${t("entrant.refused", { name })} ${explain(problem)}`),
      );
    };
    return h(
      "form",
      { key: "typing", onsubmit },
      personFields(),
      this.#hall.view.season && checkbox(t("entrant.namesake"), { name: "namesake" }),
      h("button", t("entrant.add")),
    );
  }

  #tell(kind, words) {
    this.#report = () => h(`p.report.${kind}`, { role: "alert" }, words());
    redraw();
  }

  #fromSeason() {
    const { view, names } = this.#hall;
    this.#season ??= new Fetched(() => call("GET", `seasons/${view.season}`));
    const people = (this.#season.data?.standings ?? [])
      .filter(({ entrant, name }) => name && !names.has(entrant))
      .map(({ entrant, name, rank }) => [entrant, `${name} (${rank}.)`])
      .sort(([, one], [, other]) => one.localeCompare(other, language));
    if (people.length === 0) return null;
    const props = { name: "entrant", required: true };
    return sendingForm(
      "season",
      (form) => this.#enter(form),
      choice(t("entrant.from_season"), props, [["", "–"], ...people]),
      h("button", t("entrant.add_known")),
    );
  }

  #loading() {
    const load = async ({ file, encoding }) => {
      const body = new Blob([await file.arrayBuffer()], { type: "text/csv" });
      try {
        const answer = await this.#hall.change("POST", "entrants", body, { encoding });
        const counts = { n: answer.entrants.length, known: answer.already_entered.length };
        this.#tell("gain", () => t("entrant.loaded", counts));
      } catch (problem) {
        // Only the service's own words say what is wrong with a row.
        const cause = () => (problem.code === "invalid_list" ? problem.message : explain(problem));
        const row = () => (problem.body?.row ? t("entrant.see_row", { n: problem.body.row }) : "");
        this.#tell("loss", () => `${t("entrant.not_loaded")} ${row()} ${cause()}`);
      }
    };
    const file = h("input", { type: "file", name: "file", accept: ".csv,.txt", required: true });
    const encodings = ENCODINGS.map((name) => [name, t(`entrant.encoding.${name}`)]);
    return [
      sendingForm(
        "file",
        load,
        field(t("entrant.file"), file),
        h(
          "div.fields",
          choice(t("entrant.encoding"), { name: "encoding" }, encodings),
          h("button", t("entrant.load")),
        ),
      ),
      this.#report?.(),
    ];
  }

  #search() {
    const { view, names } = this.#hall;
    const oninput = ({ target }) => {
      this.#sought = target.value.trim();
      redraw();
    };
    const found = this.#sought ? view.standings.filter((row) => matches(row, this.#sought)) : [];
    const line = (row) =>
      h(
        "li",
        { key: row.player },
        h("div", { id: `entrant-${row.number}` }, `${row.number}. ${names.get(row.player)}`),
        h(
          "button",
          { onclick: () => this.#edit(row), "aria-describedby": `entrant-${row.number}` },
          t("entrant.edit"),
        ),
      );
    return [
      textField(t("entrant.find"), "sought", { type: "search", oninput }),
      h("ul.rows", byName(found).slice(0, MOST_FOUND).map(line)),
    ];
  }

  #edit(row) {
    const hall = this.#hall;
    const [path, name] = [`entrants/${row.player}`, hall.names.get(row.player)];
    const save = ({ name, club }) =>
      hall.change("PATCH", path, { name: name.trim(), club: club.trim() || null }).then(closeDialog);
    const asking = (question, ...change) => {
      const act = () => hall.change(...change).catch(complain);
      const onclick = () => confirmThen(question, act, () => t(`${question}.text`, { name }));
      return h("button", { onclick }, t(`${question}.yes`));
    };
    const isOn = !hall.tournament.isOver;
    openDialog(
      () => name,
      () => [
        sendingForm("person", save, personFields(row), h("button.primary", t("entrant.save"))),
        h(
          "div.buttons",
          isOn && row.status === "active" && asking("entrant.withdraw", "DELETE", path),
          isOn &&
            row.status === "withdrawn" &&
            asking("entrant.return", "POST", "entrants", { entrant: row.player }),
          row.name && asking("entrant.erase", "DELETE", `${path}/name`),
        ),
      ],
    );
  }
}
