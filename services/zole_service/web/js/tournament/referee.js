// A referee's powers, in a hall or online: warnings, penalties and disqualifications.

import { byName } from "../hall/hall.js";
import { folded, sendingForm } from "../hall/parts.js";
import { confirmThen } from "../page/app.js";
import { h } from "../page/dom.js";
import { choice, textField } from "../page/fields.js";
import { t } from "../page/language.js";
import { complain } from "../page/notices.js";
import { entrantNames } from "./standings.js";

const KINDS = ["warning", "penalty", "round_disqualification", "disqualification"];

/** A choice of one of these rows of the standings. Typing a name's first letters finds it. */
export function entrantChoice(label, name, view, rows = view.standings) {
  const names = entrantNames(view);
  const options = byName(rows).map(({ player }) => [player, names.get(player)]);
  return choice(label, { name, required: true }, [["", "–"], ...options]);
}

export const describeRuling = (ruling, names) =>
  [
    ruling.round > 0 && t("hall.round_number", ruling),
    names.get(ruling.entrant),
    t(`ruling.${ruling.kind}`),
    ruling.points > 0 && `${t("tournament.points")} −${ruling.points}`,
    ruling.match_points > 0 && `${t("tournament.match_points")} −${ruling.match_points}`,
    ruling.revoked && t("ruling.revoked"),
    ruling.reason,
  ]
    .filter(Boolean)
    .join(" · ");

/** The rulings, for those who cannot make one. */
export function rulingsPanel(view) {
  if (view.rulings.length === 0) return null;
  const names = entrantNames(view);
  const lines = view.rulings.map((ruling) => h("li", describeRuling(ruling, names)));
  return h("section.panel.rulings", h("h2", t("ruling.title")), h("ul.rows", lines));
}

function rulingFrom({ subject, kind, reason, ruled_round: round, points, match_points }) {
  const amounts = { points: Number(points), match_points: Number(match_points) };
  const taken = Object.entries(amounts).filter(([, n]) => kind === "penalty" && n > 0);
  const ruling = { entrant: subject, kind, reason: reason.trim(), ...Object.fromEntries(taken) };
  return round ? { ...ruling, round: Number(round) } : ruling;
}

/** `change(method, part, body)` sends a request about the tournament. */
export function refereePanel(view, change) {
  const names = entrantNames(view);
  const number = (label, name, max) => textField(label, name, { type: "number", min: 1, max });
  const line = (ruling) => {
    const words = () => describeRuling(ruling, names);
    const revoke = () => change("DELETE", `rulings/${ruling.number}`).catch(complain);
    const onclick = () => confirmThen("ruling.revoke", revoke, words);
    return h(
      "li",
      { key: ruling.number },
      h("div", words()),
      !ruling.revoked && h("button", { onclick }, t("ruling.revoke.yes")),
    );
  };
  const kinds = KINDS.map((kind) => [kind, t(`ruling.${kind}`)]);
  return folded(
    "referee",
    t("ruling.title"),
    sendingForm(
      "ruling",
      (form) => change("POST", "rulings", rulingFrom(form)),
      entrantChoice(t("ruling.subject"), "subject", view),
      choice(t("ruling.kind"), { name: "kind" }, kinds),
      h(
        "div.fields.penalty",
        number(t("ruling.points"), "points"),
        number(t("ruling.match_points"), "match_points"),
      ),
      number(t("ruling.round"), "ruled_round", view.round),
      textField(t("ruling.reason"), "reason", { required: true, maxlength: 200 }),
      h("button", t("ruling.make")),
    ),
    h("ul.rows", view.rulings.map(line)),
  );
}
