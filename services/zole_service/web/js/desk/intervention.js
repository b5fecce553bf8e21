// The dialog in which an operator gives the reason for an act, and sends it.

import { callAsOperator } from "../api/operator.js";
import { closeDialog, openDialog, redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { choice, field, submitting } from "../page/fields.js";
import { t } from "../page/language.js";
import { explain, notify } from "../page/notices.js";

const REASONS = ["dispute", "misconduct", "fault", "maintenance", "other"];

const reasonField = () =>
  choice(
    t("desk.reason"),
    { name: "reason" },
    REASONS.map((each) => [each, t(`reason.${each}`)]),
  );

/**
 * The button for the act `name`, whose texts are `act.<name>` and take `values`. It posts the form
 * and `body` to `path`, under `/v1/operator/`, and then calls `done`.
 */
export function actButton(name, { path, body, values, done, firstField = reasonField }) {
  const title = () => t(`act.${name}`, values);
  function open() {
    let refusal = null;
    async function send(form) {
      const { overdraw, ...given } = form;
      try {
        const all = { ...given, ...body, ...(overdraw && { overdraw: true }) };
        await callAsOperator("POST", `operator/${path}`, { body: all });
      } catch (problem) {
        // In the dialog, since a notice would lie behind it.
        refusal = problem;
        return redraw();
      }
      closeDialog();
      notify(t("desk.done", { act: title() }));
      done();
    }
    const note = { name: "note", required: true, maxlength: 1000, autocomplete: "off" };
    openDialog(title, () =>
      h(
        "form",
        { onsubmit: submitting(send) },
        h("p", t(`act.${name}.text`, values)),
        firstField(),
        field(t("desk.note"), h("input", note)),
        refusal && h("p.loss", { role: "alert" }, explain(refusal)),
        refusal?.code === "insufficient_chips" &&
          h("label.tick", h("input", { type: "checkbox", name: "overdraw" }), t("desk.overdraw")),
        h(
          "div.buttons",
          h("button.primary", title()),
          h("button", { type: "button", onclick: closeDialog }, t("cancel")),
        ),
      ),
    );
  }
  return h("button", { key: name, onclick: open }, title());
}
