// Labelled form controls. A form is read when it is sent, so the page never fights the typist.
// What is wrong with a value is said under its own field, whether the browser or the service found it.

import { alertInDialog, redraw } from "./app.js";
import { h } from "./dom.js";
import { t } from "./language.js";
import { complain, explain } from "./notices.js";

// The controls that are not named as the API's field is, by the field or by the error's code.
const CONTROLS = {
  turn_seconds: "clock",
  turn_too_long: "clock",
  table_too_long: "deals",
  stake_too_high: "stake",
  stake_not_offered: "stake",
  entry_fee_too_high: "entry_fee",
  exclusion_in_force: "excluded_until",
};

let lastSent = null;
/** `{control, describe()}`, until its form is changed or sent again. */
let fault = null;

export function field(label, control) {
  const isAtFault = fault?.control.isConnected && fault.control.name === control.props.name;
  const marked = { ...control, props: { ...control.props, "aria-invalid": isAtFault || null } };
  return h(
    "label.field",
    h("span", label),
    marked,
    isAtFault && h("b.fault", { role: "alert" }, fault.describe()),
  );
}

export const textField = (label, name, props) =>
  field(label, h("input", { name, autocomplete: "off", ...props }));

export const linkField = (label, link) =>
  field(label, h("input", { readonly: true, value: link, onfocus: ({ target }) => target.select() }));

export const checkbox = (label, props) =>
  h("label.tick", h("input", { type: "checkbox", ...props }), label);

/** `options` are `[value, label]` pairs. */
export function choice(label, props, options) {
  const items = options.map(([value, text]) => h("option", { key: value, value }, text));
  return field(label, h("select", props, items));
}

/** A handler that gets the form's values, and ignores a second press while it works. */
export function submitting(handle) {
  return async (event) => {
    const form = event.currentTarget;
    event.preventDefault();
    if (form.ariaBusy) return;
    form.ariaBusy = "true";
    lastSent = form;
    clearFault();
    alertInDialog(null);
    try {
      await handle(Object.fromEntries(new FormData(form)), event.submitter?.value);
    } catch (problem) {
      showRefusal(problem);
    } finally {
      form.ariaBusy = null;
    }
  };
}

/** Says why the form that was sent last was refused: at the field that is to blame, if one is. */
export function showRefusal(problem) {
  const named = problem.errors?.[0]?.field.replace(/^rules\./, "").split(".")[0] ?? problem.code;
  // In these forms `name` is the organiser's, and the API's `name` is called `title`.
  const isTitle = named === "name" && /^(tournaments|seasons)(\/\w+)?$/.test(problem.path);
  const name = isTitle ? "title" : (CONTROLS[named] ?? named);
  const control = lastSent?.isConnected && lastSent.elements.namedItem(name);
  if (control?.closest?.(".field")) showFault(control, () => explain(problem));
  else complain(problem);
}

function showFault(control, describe) {
  fault = { control, describe };
  control.closest("details")?.setAttribute("open", "");
  redraw();
  control.focus();
  control.parentNode.scrollIntoView({ block: "nearest" });
}

function clearFault() {
  if (!fault) return;
  fault = null;
  redraw();
}

function describeValidity({ validity, min, max, type }) {
  if (validity.valueMissing) return t("fault.missing");
  if (validity.rangeUnderflow) return t("fault.least", { n: min });
  if (validity.rangeOverflow) return t("fault.most", { n: max });
  return t(type === "number" ? "fault.whole" : "fault.other");
}

// The browser's own bubble cannot point into a folded part, and speaks the browser's language.
function onInvalid(event) {
  const { target: control } = event;
  if (!control.closest(".field")) return;
  event.preventDefault();
  if (control !== control.form.querySelector(":invalid")) return;
  const text = describeValidity(control);
  showFault(control, () => text);
}

addEventListener("invalid", onInvalid, true);
addEventListener("input", ({ target }) => target.form === fault?.control.form && clearFault());
