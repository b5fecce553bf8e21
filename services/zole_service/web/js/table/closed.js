// A table that has closed: why, the final scores, who owes whom, and where to go from here.

import { joinRematch } from "../api/seating.js";
import { sentence } from "../felt/explanation.js";
import { whyClosed } from "../felt/narration.js";
import { reversalNote } from "../felt/reversals.js";
import { chipsAPoint } from "../felt/terms.js";
import { replayLink, playLink } from "../page/address.js";
import { confirmThen } from "../page/app.js";
import { h } from "../page/dom.js";
import { homeButton } from "../page/frame.js";
import { t } from "../page/language.js";
import { complain } from "../page/notices.js";
import { paper } from "../page/paper.js";
import { standingsLink } from "../tournament/fixture.js";
import { debts, fromSheet, standings } from "./score-sheet.js";

export function closedPanel(scene, table) {
  const wasPlayed = scene.deals_played > 0;
  return paper("final", {
    title: t(title(scene)),
    body: [
      h("p.detail", whyClosed(scene, scene.closed_reason)),
      table.nextRound.draw(),
      table.rematch.draw(),
      wasPlayed && [
        standings(scene, chipsAPoint(scene) > 0 && table.sheet.keepFresh().data),
        h(
          "div.reasons",
          scene.closing_parts.map((part) => h("p", sentence(scene, part))),
          settlement(scene, table),
        ),
      ],
    ],
    buttons: [
      scene.fixture
        ? standingsLink(scene, "primary")
        : wasPlayed && scene.you !== null && rematchButton(scene),
      wasPlayed && h("a.button", { href: replayLink({ table: scene.id }) }, t("replay.open")),
      homeButton(),
    ],
  });
}

function title({ fixture, you }) {
  if (!fixture) return "closed.title";
  return you === null ? "tournament.other_table_over" : "tournament.table_over";
}

function settlement(scene, { sheet }) {
  const owed = (data) => [data.reversals.map(reversalNote), debts(data)];
  if (chipsAPoint(scene) > 0) return fromSheet(sheet, owed);
  return scene.rules.stake > 0 && h("p", t("closed.no_chips"));
}

function rematchButton(scene) {
  const stake = chipsAPoint(scene);
  const join = () =>
    joinRematch(scene.id).then(({ id }) => location.assign(playLink({ table: id })), complain);
  const ask = () => confirmThen("rematch", join, () => t("rematch.text", { n: stake }));
  return h("button.primary", { onclick: stake > 0 ? ask : join }, t("closed.rematch"));
}
