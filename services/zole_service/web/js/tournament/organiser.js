// The organiser's controls. Whatever cannot be undone asks first.

import { levelField } from "../home/options.js";
import { confirmThen } from "../page/app.js";
import { h } from "../page/dom.js";
import { submitting } from "../page/fields.js";
import { t } from "../page/language.js";
import { complain } from "../page/notices.js";
import { entrantChoice } from "./referee.js";
import { entrantNames } from "./standings.js";

export function organiserPanel(tournament) {
  if (!tournament.isOrganiser || tournament.isOver) return null;
  const { view, round } = tournament;
  const send = (part, body, method = "POST") =>
    tournament.change(method, part, body).catch(complain);
  const asking = (question, part, body, kind) => {
    const onclick = () => confirmThen(question, () => send(part, body));
    return h("button", { key: question, class: kind, onclick }, t(`${question}.yes`));
  };
  const hasFee = view.entry_fee > 0;
  if (hasFee && view.status === "playing") {
    return h(
      "section.panel",
      { key: "organiser" },
      h("h2", t("organiser.title")),
      h("p.soft", t("organiser.operators_only")),
    );
  }
  const isRunning = view.standings.some(({ table }) => table);
  const hasMoreRounds = view.round < view.rounds;
  const [end, hold] = [`rounds/${view.round}/end`, view.paused ? "resume" : "pause"];
  return h(
    "section.panel",
    { key: "organiser" },
    h("h2", t("organiser.title")),
    h(
      "div.buttons",
      view.status === "open" &&
        !(hasFee && view.starts_at) &&
        asking("organiser.start", "start", undefined, "primary"),
      view.status === "playing" &&
        (hasMoreRounds || view.paused) &&
        h("button", { onclick: () => send(hold) }, t(`organiser.${hold}`)),
      isRunning && round?.status === "playing" && asking("organiser.call_time", end, {}),
      isRunning && asking("organiser.stop", end, { at_once: true }),
      asking("organiser.cancel", "cancel"),
    ),
    hasMoreRounds &&
      h(
        "form.beside",
        { key: "bots", onsubmit: submitting((form) => send("bots", form)) },
        levelField(),
        h("button", t("waiting.add_bot")),
      ),
    removalForm(view, (entrant) => send(`entries/${entrant}`, undefined, "DELETE")),
  );
}

function removalForm(view, remove) {
  const rows = view.standings.filter(({ status }) => status !== "removed");
  if (rows.length === 0) return null;
  const names = entrantNames(view);
  const describe = (entrant) => t("organiser.remove.text", { name: names.get(entrant) });
  const ask = ({ entrant }) =>
    confirmThen(
      "organiser.remove",
      () => remove(entrant),
      () => describe(entrant),
    );
  return h(
    "form.beside",
    { key: "removal", onsubmit: submitting(ask) },
    entrantChoice(t("tournament.player"), "entrant", view, rows),
    h("button", t("organiser.remove.yes")),
  );
}
