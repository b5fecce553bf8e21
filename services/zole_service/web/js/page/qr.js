// A link as a QR code. The link may hold a secret, so it goes to the service in a request's body.

import { Fetched } from "../api/fetched.js";
import { request } from "../api/requests.js";
import { h } from "./dom.js";

// No screen shows the codes of two links, so only the latest is kept.
let latest = null;

export function qrCode(link, label) {
  if (latest?.link !== link) {
    latest = { link, code: new Fetched(() => request("POST", "qr-codes", { body: { link } })) };
  }
  return latest.code.draw(({ rows }) =>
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
