// The reader's name: its field, and asking before a new one replaces the old.

import { signInLink } from "../account/recovery.js";
import { lastName, player, signIn, wasSignedOut, wouldRename } from "../api/player.js";
import { isolated } from "../felt/names.js";
import { confirmThen } from "../page/app.js";
import { h } from "../page/dom.js";
import { field, showRefusal } from "../page/fields.js";
import { t } from "../page/language.js";

/** With no player here, a name makes a new one, so the way back to an old one is beside it. */
export const nameField = () => [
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
  ),
  !player() && h("p.soft", wasSignedOut() && `${t("sign_in.signed_out")} `, signInLink()),
];

/** Runs `act` as the player of this name, and then `done` with its answer. */
export function underName(name, act, done) {
  const go = () => signIn(name).then(act).then(done, showRefusal);
  if (!wouldRename(name)) return go();
  const names = { before: isolated(player().name), after: isolated(name.trim()) };
  confirmThen("rename", go, () => t("rename.text", names));
}
