// One screen at a time, chosen by the address, with at most one dialog over it.
// A screen is `{draw(), close?()}`, and calls `redraw` when its state has changed. It may also have
// `table()`, whose rules the Rules dialog then gives, and `reminder()`, which every dialog shows.

import { address } from "./address.js";
import { h, patch } from "./dom.js";
import { ignoreDoubleTaps } from "./double-taps.js";
import { t } from "./language.js";

let screen = null;
let dialog = null;
let banners = null;

/** `drawBanners` draws what stays at the top of every screen and dialog. */
export function start(screenFor, drawBanners) {
  banners = drawBanners;
  const navigate = () => {
    screen?.close?.();
    screen = dialog = null;
    screen = screenFor(address());
    redraw();
  };
  ignoreDoubleTaps();
  addEventListener("hashchange", navigate);
  navigate();
}

export const tableOnShow = () => screen?.table?.();

export function reopen() {
  dispatchEvent(new Event("hashchange"));
}

export function redraw() {
  if (!screen) return;
  const focused = document.activeElement;
  patch(document.getElementById("app"), [banners(), screen.draw(), dialog && drawDialog(dialog)]);
  // When the control in use goes away, the keyboard carries on from the screen's resting place.
  if (!focused?.isConnected) document.querySelector("main")?.focus({ preventScroll: true });
}

/** `title` and `body` are functions, so that an open dialog keeps up with the table. */
export function openDialog(title, body) {
  closeDialog();
  dialog = { title, body };
  redraw();
}

export function closeDialog() {
  document.querySelector("dialog")?.close();
  dialog = null;
  redraw();
}

/**
 * Says in the open dialog why its request failed, until null clears it. A notice would lie behind
 * the dialog. Returns whether one is open.
 */
export function alertInDialog(describe) {
  if (!dialog) return false;
  dialog.alert = describe;
  redraw();
  return true;
}

function drawDialog({ title, body, alert }) {
  return h(
    "dialog",
    {
      "aria-labelledby": "dialog-title",
      mounted: (node) => node.showModal(),
      onclose: ({ target }) => target.isConnected && closeDialog(),
      // A handler that returned false would cancel every click inside, and no form could be sent.
      onclick({ target, currentTarget }) {
        if (target === currentTarget) closeDialog();
      },
    },
    banners(),
    h(
      "header",
      h("h2", { id: "dialog-title" }, title()),
      h("button.quiet", { "aria-label": t("close"), onclick: closeDialog }, "✕"),
    ),
    screen.reminder?.(),
    alert && h("p.loss", { role: "alert" }, alert()),
    h("div.dialog-body", { tabindex: 0 }, body()),
  );
}

/** `describe` says what agreeing will do, where a fixed text cannot. */
export function confirmThen(question, action, describe = () => t(`${question}.text`)) {
  const agree = () => {
    closeDialog();
    action();
  };
  openDialog(
    () => t(`${question}.title`),
    () => [
      h("p", describe()),
      h(
        "div.buttons",
        h("button.primary", { onclick: agree }, t(`${question}.yes`)),
        h("button", { onclick: closeDialog }, t("cancel")),
      ),
    ],
  );
}
