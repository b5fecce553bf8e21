// Blocking a player, and reporting one to the operators.

import { Fetched } from "../api/fetched.js";
import { call, player } from "../api/player.js";
import { isolated } from "../felt/names.js";
import { closeDialog, openDialog } from "../page/app.js";
import { h } from "../page/dom.js";
import { submitting, textField } from "../page/fields.js";
import { t } from "../page/language.js";
import { complain, notify } from "../page/notices.js";

const PATH = "players/me/blocks";

export class Blocks extends Fetched {
  #onChange;

  constructor(onChange) {
    super(async () => (player() ? (await call("GET", PATH)).blocks : []));
    this.#onChange = onChange;
  }

  has(id) {
    return Boolean(this.data?.some((block) => block.player === id));
  }

  button(id) {
    const isBlocked = this.has(id);
    const toggle = () =>
      call(isBlocked ? "DELETE" : "PUT", `${PATH}/${id}`)
        .then(() => Promise.all([this.load(), this.#onChange?.()]))
        .catch(complain);
    return h("button", { onclick: toggle }, t(isBlocked ? "people.unblock" : "people.block"));
  }
}

/** `table` is where it happened, if anywhere. */
export const reportButton = (id, name, table) =>
  h("button", { onclick: () => askForReport(id, name, table) }, t("people.report"));

function askForReport(id, name, table) {
  async function send({ reason }) {
    await call("POST", "reports", { body: { player: id, table, reason } });
    closeDialog();
    notify(t("report.sent"));
  }
  const reason = { required: true, maxlength: 1000, pattern: ".*\\S.*" };
  openDialog(
    () => t("report.title", { name: isolated(name) }),
    () =>
      h(
        "form",
        { onsubmit: submitting(send) },
        h("p", t("report.text")),
        textField(t("report.reason"), "reason", reason),
        h("button.primary", t("report.send")),
      ),
  );
}
