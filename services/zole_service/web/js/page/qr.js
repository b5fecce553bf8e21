// A link as a QR code. The link may hold a secret, so it goes to the service in a request's body.

import { Fetched } from "../api/fetched.js";
import { request } from "../api/requests.js";
import { h } from "./dom.js";

/** The codes of this screen, by their links. */
const codes = new Map();
addEventListener("hashchange", () => codes.clear());

export function qrCode(link, label) {
  if (!codes.has(link)) {
    codes.set(link, new Fetched(() => request("POST", "qr-codes", { body: { link } })));
  }
  return codes.get(link).draw(({ rows }) =>
    h(
      "svg.qr",
      { role: "img", "aria-label": label, viewBox: `0 0 ${rows.length} ${rows.length}` },
      h("rect", { width: "100%", height: "100%", fill: "#fff" }),
      h("path", { d: rows.map(darkRuns).join(""), fill: "#000" }),
    ),
  );
}

const darkRuns = (row, y) =>
  [...row.matchAll(/1+/g)]
    .map(({ 0: { length }, index }) => `M${index} ${y}h${length}v1h-${length}z`)
    .join("");
