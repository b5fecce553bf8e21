// Who is waiting to play a closed table's game again, and who has declined, kept true
// by the reader's notices.

import { Fetched } from "../api/fetched.js";
import { call } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { isolated, namesOf } from "../felt/names.js";
import { h } from "../page/dom.js";
import { language, t } from "../page/language.js";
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

/** Those who were asked to a waiting table, for a rematch or by invitation, and will not come. */
export class Declines {
  #preview = null;
  close = onNotices(() => this.#preview?.load());

  follow({ id, status, you }) {
    if (status !== "waiting" || you === null) this.#preview = null;
    else if (this.#preview) this.#preview.load();
    else this.#preview = new Fetched(() => call("GET", `${tablePath(id)}/preview`));
  }

  draw() {
    const names = this.#preview?.data?.declined.map(({ name }) => isolated(name ?? t("seat.former")));
    if (!names?.length) return null;
    const values = { names: new Intl.ListFormat(language).format(names), n: names.length };
    return h("p.declined", { role: "status" }, h("b", t("waiting.declined", values)));
  }
}
