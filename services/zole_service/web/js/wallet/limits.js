// The limits that the reader sets for themselves: on losses, on deposits, and a break from stakes.

import { Fetched } from "../api/fetched.js";
import { call } from "../api/player.js";
import { confirmThen } from "../page/app.js";
import { h } from "../page/dom.js";
import { choice, field, showRefusal, submitting } from "../page/fields.js";
import { dateAndTime, t } from "../page/language.js";
import { notify } from "../page/notices.js";
import { loadSanctions } from "../people/sanctions.js";

const PATH = "players/me/limits";
const PERIODS = ["day", "week", "month"];

export class OwnLimits extends Fetched {
  constructor() {
    super(() => call("GET", PATH));
  }

  panel() {
    return h(
      "section.panel.limits",
      h("h2", t("limits.title")),
      this.draw((limits) => [
        h("p.soft", t("limits.about")),
        this.#limitForm("loss", limits),
        this.#limitForm("deposit", limits),
        this.#exclusionForm(),
      ]),
    );
  }

  async #save(body) {
    await call("PUT", PATH, { body });
    await Promise.all([this.load(), loadSanctions()]);
    notify(t("limits.saved"));
  }

  #limitForm(kind, limits) {
    const [name, periodName] = [`${kind}_limit`, `${kind}_period`];
    const [chips, period] = [limits[name], limits[periodName] ?? "day"];
    const pending = limits.pending.find(({ limit }) => limit === name);
    const send = (form) =>
      this.#save(
        form[name] ? { [name]: Number(form[name]), [periodName]: form[periodName] } : { [name]: null },
      );
    const periods = PERIODS.map((each) => [each, t(`limits.${each}`)]);
    return h(
      "form",
      { key: kind, onsubmit: submitting(send) },
      h(
        "div.fields",
        field(t(`limits.${kind}`), h("input", { name, type: "number", min: 0, value: chips })),
        choice(t("limits.period"), { name: periodName, value: period }, periods),
        h("button", t(`limits.set_${kind}`)),
      ),
      chips !== null &&
        h("p", t("limits.used", { limit: describe(chips, period), n: limits[`${kind}_used`] })),
      pending &&
        h(
          "p",
          t("limits.pending", {
            limit: describe(pending.chips, pending.period),
            time: dateAndTime(pending.from),
          }),
        ),
    );
  }

  #exclusionForm() {
    const ask = (form) => {
      const until = new Date(`${form.excluded_until}T00:00`);
      confirmThen(
        "exclude",
        () => this.#save({ excluded_until: until.toISOString() }).catch(showRefusal),
        () => t("exclude.text", { time: dateAndTime(until) }),
      );
    };
    const range = { min: firstDayAfterExclusion(), max: "9999-12-30" };
    const input = { name: "excluded_until", type: "date", ...range, required: true };
    return h(
      "form.fields",
      { onsubmit: submitting(ask) },
      field(t("exclude.until"), h("input", input)),
      h("button", t("exclude.yes")),
    );
  }
}

/** The first local date that begins at least 24 hours from now, the shortest exclusion. */
function firstDayAfterExclusion() {
  const end = new Date(Date.now() + 86_400_000);
  const next = Date.UTC(end.getFullYear(), end.getMonth(), end.getDate() + 1);
  return new Date(next).toISOString().slice(0, 10);
}

const describe = (chips, period) =>
  chips === null ? t("limits.none") : `${t("count.chips", { n: chips })} ${t(`limits.${period}`)}`;
