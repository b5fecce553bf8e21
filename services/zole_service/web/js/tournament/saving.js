// Saving a tournament's or a season's results as a file.

import { call } from "../api/player.js";

/** A plain link could not carry the token that a private tournament needs. */
export async function saveResults({ id, path }, kind = "tournament") {
  const file = await call("GET", `${path}/results.csv`, { read: (answer) => answer.blob() });
  const href = URL.createObjectURL(file);
  Object.assign(document.createElement("a"), { href, download: `zole-${kind}-${id}.csv` }).click();
  URL.revokeObjectURL(href);
}
