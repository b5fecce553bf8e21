// Saving something as a file on the reader's device.

import { call } from "../api/player.js";

export function saveFile(name, blob) {
  const href = URL.createObjectURL(blob);
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}

/** A tournament's or a season's results. A plain link could not carry a private one's token. */
export async function saveResults({ id, path }, kind = "tournament") {
  const file = await call("GET", `${path}/results.csv`, { read: (answer) => answer.blob() });
  saveFile(`zole-${kind}-${id}.csv`, file);
}
