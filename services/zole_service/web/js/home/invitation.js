// Taking a seat at a given table: the form, and the screen that an invite link opens.

import { asPlayer, lastName } from "../api/player.js";
import { joinTable } from "../api/seating.js";
import { card } from "../felt/cards.js";
import { tableLink } from "../page/address.js";
import { reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { field, submitting } from "../page/fields.js";
import { frame } from "../page/frame.js";
import { t } from "../page/language.js";
import { complain } from "../page/notices.js";

export const queens = () =>
  h(
    "div.queens",
    { "aria-hidden": true },
    ["QC", "QS", "QH", "QD"].map((code) => card(code)),
  );

export const nameField = () =>
  field(
    t("name"),
    h("input", {
      name: "name",
      value: lastName(),
      required: true,
      maxlength: 40,
      pattern: ".*\\S.*",
      autocomplete: "nickname",
    }),
  );

export function joinForm(id, invite) {
  const join = async ({ name }) => {
    try {
      await asPlayer(name, () => joinTable(id, invite));
    } catch (problem) {
      return complain(problem);
    }
    // The invite has done its work, and need not stay in the browser's history.
    history.replaceState(null, "", tableLink({ table: id }));
    reopen();
  };
  return h("form", { onsubmit: submitting(join) }, nameField(), h("button.primary", t("join")));
}

export function invitationScreen(id, invite) {
  const welcome = () => h("div.welcome", queens(), h("h1.invited", t("invited")));
  return { draw: () => frame("home", null, h("section.hero", welcome(), joinForm(id, invite))) };
}
