// The dialog in which an operator gives the reason for an act, and sends it.

import { callAsOperator } from "../api/operator.js";
import { alertInDialog, closeDialog, openDialog } from "../page/app.js";
import { h } from "../page/dom.js";
import { checkbox, choice, submitting, textField } from "../page/fields.js";
import { hasText, t } from "../page/language.js";
import { explain, notify } from "../page/notices.js";

const REASONS = ["dispute", "misconduct", "fault", "maintenance", "other"];

export const reasonField = () =>
  choice(
    t("desk.reason"),
    { name: "reason" },
    REASONS.map((each) => [each, t(`reason.${each}`)]),
  );

/** The page's usual words for some refusals speak to the player, and not to an operator. */
const tell = (problem) =>
  hasText(`desk.error.${problem.code}`) ? t(`desk.error.${problem.code}`) : explain(problem);

/**
 * The button for the act `name`, whose texts are `act.<name>` and take `values`. It posts `body` and
 * the form, which has `fields` and a note, to `path` under `/v1/operator/`, and then calls `done`.
 * `check` may throw a refusal first, and `outcome` says in words what the answer means.
 */
export function actButton(name, options) {
  const { path, body, values, done, check, fields = reasonField, hasNote = true } = options;
  const { outcome = () => t("desk.done", { act: title() }) } = options;
  const title = () => t(`act.${name}`, values);
  function open() {
    let mayOverdraw = false;
    async function send(form) {
      const { overdraw, minutes, chips, ...given } = form;
      const typed = {
        ...(overdraw && { overdraw: true }),
        ...(minutes && { minutes: Number(minutes) }),
        ...(chips && { chips: Number(chips) }),
      };
      let answer;
      try {
        await check?.();
        answer = await callAsOperator("POST", `operator/${path}`, {
          body: { ...given, ...body, ...typed },
        });
      } catch (problem) {
        mayOverdraw = problem.code === "insufficient_chips";
        return alertInDialog(() => tell(problem));
      }
      closeDialog();
      notify(outcome(answer));
      done();
    }
    openDialog(title, () =>
      h(
        "form",
        { onsubmit: submitting(send) },
        h("p", t(`act.${name}.text`, values)),
        fields(),
        hasNote && textField(t("desk.note"), "note", { required: true, maxlength: 1000 }),
        mayOverdraw && checkbox(t("desk.overdraw"), { name: "overdraw" }),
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
