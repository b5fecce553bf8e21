// A table that is not full yet: inviting people, adding bots, or taking a seat.

import { isQueue } from "../api/seating.js";
import { isTaken } from "../felt/names.js";
import { chipsAPoint, describeRules } from "../felt/terms.js";
import { joinForm } from "../home/invitation.js";
import { botLevel, levelField } from "../home/options.js";
import { playLink } from "../page/address.js";
import { confirmThen } from "../page/app.js";
import { h } from "../page/dom.js";
import { linkField } from "../page/fields.js";
import { t } from "../page/language.js";
import { copyLink } from "../page/notices.js";
import { paper } from "../page/paper.js";

export function waitingPanel(scene, table) {
  const free = scene.seats.filter((seat) => !isTaken(seat));
  const declined = table.declines.draw();
  const { fields, buttons } = offer(scene, declined, () => addBot(scene, table, free.at(-1).seat));
  return paper("waiting", {
    title: t("waiting.for", { n: free.length }),
    body: [h("p.detail", describeRules(scene)), declined, fields],
    buttons,
  });
}

function offer(scene, declined, onAddBot) {
  const { id, you, origin, invite } = scene;
  if (you === null) return { fields: !isQueue(scene) && joinForm(id) };
  if (origin === "quick_match") {
    const warning = chipsAPoint(scene) > 0 && h("p.soft", t("options.bots_cancel_stake"));
    return { fields: [h("p", t("waiting.quick_match")), warning] };
  }
  const bot = h("button", { onclick: onAddBot }, t("waiting.add_bot"));
  if (isQueue(scene)) {
    return { fields: [!declined && h("p", t("waiting.rematch")), levelField()], buttons: bot };
  }
  const link = playLink({ table: id, invite });
  return {
    fields: h("div.fields", linkField(t("waiting.link"), link), levelField()),
    buttons: [h("button.primary", { onclick: () => copyLink(link) }, t("link.copy")), bot],
  };
}

function addBot(scene, table, seat) {
  const add = () => table.change("POST", "bots", { level: botLevel(), seat });
  if (chipsAPoint(scene) > 0) confirmThen("add_bot", add);
  else add();
}
