// A table that has closed: why, the final scores, and where to go from here.

import { joinRematch } from "../api/seating.js";
import { nameOf } from "../felt/names.js";
import { amount } from "../felt/result.js";
import { replayLink, tableLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { homeButton } from "../page/frame.js";
import { t } from "../page/language.js";
import { complain } from "../page/notices.js";

export function closedPanel(scene) {
  const wasPlayed = scene.deals_played > 0;
  const ranked = [...scene.seats].sort((one, other) => other.score - one.score);
  const rematch = () =>
    joinRematch(scene.id).then(({ id }) => location.assign(tableLink({ table: id })), complain);
  return h(
    "section.paper.final",
    h("h2", t("closed.title")),
    h("p.detail", t(`closed.${scene.closed_reason}`)),
    wasPlayed &&
      h(
        "ol",
        ranked.map(({ seat, score }) => h("li", h("bdi.name", nameOf(scene, seat)), amount(score))),
      ),
    h(
      "div.buttons",
      wasPlayed &&
        scene.you !== null &&
        h("button.primary", { onclick: rematch }, t("closed.rematch")),
      wasPlayed && h("a.button", { href: replayLink({ table: scene.id }) }, t("replay.open")),
      homeButton(),
    ),
  );
}
