// A table that is not full yet: inviting people, adding bots, or taking a seat.

import { describeRules } from "../felt/names.js";
import { joinForm } from "../home/invitation.js";
import { tableLink } from "../page/address.js";
import { h } from "../page/dom.js";
import { field } from "../page/fields.js";
import { t } from "../page/language.js";
import { copyLink } from "../page/notices.js";

export function waitingPanel(scene, table) {
  const free = scene.seats.filter(({ player, bot }) => !player && !bot).length;
  return h(
    "section.paper.waiting",
    h("h2", t("waiting.for", { n: free })),
    h("p.detail", describeRules(scene.rules)),
    offer(scene, table),
  );
}

function offer({ id, you, origin, invite }, table) {
  // These two give out their own seats, so no link leads to one.
  const isReserved = origin === "quick_match" || origin === "rematch";
  if (you === null) return !isReserved && joinForm(id);
  const link = tableLink({ table: id, invite });
  const addBot = () => table.change("POST", "bots", { level: "medium" });
  return [
    isReserved
      ? h("p", t(`waiting.${origin}`))
      : field(t("waiting.link"), h("input", { readonly: true, value: link, onfocus: selectAll })),
    h(
      "div.buttons",
      !isReserved && h("button.primary", { onclick: () => copyLink(link) }, t("link.copy")),
      origin !== "quick_match" && h("button", { onclick: addBot }, t("waiting.add_bot")),
    ),
  ];
}

const selectAll = ({ target }) => target.select();
