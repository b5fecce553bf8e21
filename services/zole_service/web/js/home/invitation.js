// Taking a seat at a given table: the form, and the screen that an invite link opens.

import { call, player } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { joinTable } from "../api/seating.js";
import { card } from "../felt/cards.js";
import { tableLink } from "../page/address.js";
import { redraw, reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { submitting } from "../page/fields.js";
import { frame, message } from "../page/frame.js";
import { t } from "../page/language.js";
import { nameField, underName } from "./name.js";

export const queens = () =>
  h(
    "div.queens",
    { "aria-hidden": true },
    ["QC", "QS", "QH", "QD"].map((code) => card(code)),
  );

/** The invite has done its work, and need not stay in the browser's history. */
function goToTable(id) {
  history.replaceState(null, "", tableLink({ table: id }));
  reopen();
}

export function joinForm(id, invite) {
  const join = ({ name }) =>
    underName(
      name,
      () => joinTable(id, invite),
      () => goToTable(id),
    );
  return h("form", { onsubmit: submitting(join) }, nameField(), h("button.primary", t("join")));
}

export function invitationScreen(id, invite) {
  let [isOpen, isAsking] = [true, Boolean(player())];
  async function lookForOwnSeat() {
    // A private table is hidden from those who do not sit there, so a refusal means "not seated".
    const view = await call("GET", tablePath(id), { attempts: 2 }).catch(() => null);
    isAsking = false;
    if (isOpen && view && view.you !== null) goToTable(id);
    else redraw();
  }
  if (isAsking) lookForOwnSeat();
  const welcome = () => h("div.welcome", queens(), h("h1.invited", t("invited")));
  return {
    draw: () =>
      isAsking
        ? message(t("loading"))
        : frame("home", null, h("section.hero", welcome(), joinForm(id, invite))),
    close: () => (isOpen = false),
  };
}
