// Labelled form controls. A form is read when it is sent, so the page never fights the typist.

import { h } from "./dom.js";

export const field = (label, control) => h("label.field", h("span", label), control);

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
    try {
      await handle(Object.fromEntries(new FormData(form)), event.submitter?.value);
    } finally {
      form.ariaBusy = null;
    }
  };
}
