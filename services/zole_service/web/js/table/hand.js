// The reader's own cards. The view's `legal_actions` say which may be played; no rule is known here.

import { backs, card, sorted, suitOf } from "../felt/cards.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";

export const actionsOf = (scene, type) => scene.legal_actions.filter((each) => each.type === type);

export function hand(scene, table) {
  const { deal, you } = scene;
  if (!deal?.hand) {
    const isFaceDown = deal?.phase === "bidding" && deal.players.includes(you);
    const props = isFaceDown && { role: "img", "aria-label": t("hand.face_down") };
    const cards = isFaceDown && backs(8).map((back) => h("span.slot", back));
    return you !== null && deal && h("div.hand", { key: "unseen", ...props }, cards);
  }
  const cards = sorted(deal.hand);
  const plays = actionsOf(scene, "play");
  const isBurying = actionsOf(scene, "bury").length > 0;
  const slots = cards.map((code, index) => {
    const play = plays.find((action) => action.card === code);
    const isLegal = isBurying || Boolean(play);
    const isSent = [table.sending?.card, table.sending?.cards].flat().includes(code);
    const props = {
      class: [isLegal ? "legal" : plays.length > 0 && "barred", isSent && "sent"],
      "aria-busy": isSent || null,
      "data-repeats": isBurying,
      // Not `disabled`: a card that cannot be played can still be reached and read.
      "aria-disabled": !isLegal,
      "aria-pressed": isBurying ? table.picked.includes(code) : null,
      onclick: () => (isBurying ? table.pick(code) : play && table.send(play)),
    };
    const startsSuit = index > 0 && suitOf(cards[index - 1]) !== suitOf(code);
    return h(
      "span.slot",
      { key: code, class: startsSuit && "new-suit" },
      card(code, props, "button"),
    );
  });
  return h(
    "div.hand",
    { role: "group", "aria-label": t("hand"), class: isBurying && "burying", onkeydown: moveFocus },
    slots,
  );
}

function moveFocus(event) {
  const cards = [...event.currentTarget.querySelectorAll("button")];
  const at = cards.indexOf(event.target);
  const to = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: -1 }[event.key];
  if (to === undefined || event.altKey) return;
  event.preventDefault();
  cards.at(to % cards.length).focus();
}
