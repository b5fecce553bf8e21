// A sheet of paper laid over the table: a deal's result, the wait for players, the final scores.

import { h } from "./dom.js";

/** Where the window is too low for all of it, `body` scrolls and the `buttons` stay in sight. */
export const paper = (kind, { title, body, buttons }) =>
  h(
    `section.paper.${kind}`,
    { "aria-label": title },
    h("div.paper-body", { tabindex: 0 }, h("h2", title), body),
    h("div.buttons", buttons),
  );
