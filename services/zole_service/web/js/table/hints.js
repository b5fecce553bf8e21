// Hints for a newcomer: what each choice means, said where it is made, until they are turned off.

import { nameOf } from "../felt/names.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { checkbox } from "../page/fields.js";
import { t } from "../page/language.js";
import { notify } from "../page/notices.js";
import { lasting } from "../page/storage.js";
import { actionsOf } from "./hand.js";

const areOn = () => !lasting.get("hints_off");

function turn(on) {
  lasting.set("hints_off", on ? null : true);
  redraw();
}

export const hintsTick = () =>
  checkbox(t("hint.show"), { checked: areOn(), onchange: ({ target }) => turn(target.checked) });

/** For the middle of the table, which holds no card while the reader bids or buries. */
export function choiceHint(scene) {
  const lines = areOn() && scene.turn?.seat === scene.you ? hintLines(scene) : [];
  const hide = () => {
    turn(false);
    notify(t("hint.hidden"));
  };
  return (
    lines.length > 0 &&
    h("div.hint", { role: "note" }, lines, h("button", { onclick: hide }, t("hint.hide")))
  );
}

function hintLines(scene) {
  if (actionsOf(scene, "bury").length > 0) return [h("p", t("hint.bury"))];
  const bids = actionsOf(scene, "bid").map(({ contract }) => contract);
  const standing = scene.deal?.bids.find(({ contract }) => contract !== "pass");
  const line = (bid) => h("p", h("b", t(`contract.${bid}`)), ": ", t(`hint.${bid}`));
  if (!standing || bids.length === 0) {
    return [...bids.filter((bid) => bid !== "pass"), ...bids.filter((bid) => bid === "pass")].map(line);
  }
  const overcall = h("p", t("hint.overcall", { name: nameOf(scene, standing.seat) }));
  return [overcall, ...bids.filter((bid) => bid !== "pass").map(line)];
}

/** What the reader is playing for, in a deal with a declarer. */
export function aimHint({ deal, you }) {
  const isPlaying = deal?.phase === "playing" && deal.players.includes(you);
  if (!areOn() || !isPlaying || deal.declarer === null) return null;
  if (deal.contract === "mazais") return t("hint.beat_mazais");
  return t(deal.declarer === you ? "hint.declare" : "hint.defend");
}
