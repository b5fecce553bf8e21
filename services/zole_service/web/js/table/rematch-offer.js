// Who is waiting to play a closed table's game again, kept true by the reader's notices.

import { Fetched } from "../api/fetched.js";
import { call } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { namesOf } from "../felt/names.js";
import { h } from "../page/dom.js";
import { t } from "../page/language.js";
import { onNotices } from "../people/inbox.js";

export class RematchOffer {
  #offer = null;
  close = onNotices(() => this.#offer?.load());

  follow({ id, status, you, fixture }) {
    if (status !== "closed" || you === null || fixture) return;
    this.#offer ??= new Fetched(() => call("GET", `${tablePath(id)}/rematch`));
  }

  draw() {
    const next = this.#offer?.data?.table;
    if (next?.status !== "waiting" || next.you !== null) return null;
    const seats = next.seats.filter(({ player }) => player).map(({ seat }) => seat);
    const values = { names: namesOf(next, seats), n: seats.length };
    return seats.length > 0 && h("p.offer", h("b", t("rematch.offered", values)));
  }
}
