// Taking a seat at a given table: the form, and the screen that an invite link opens.

import { Fetched } from "../api/fetched.js";
import { call } from "../api/player.js";
import { tablePath } from "../api/requests.js";
import { joinTable } from "../api/seating.js";
import { card } from "../felt/cards.js";
import { isTaken, isolated, namesOf } from "../felt/names.js";
import { chipsAPoint, describePlay, describeRake, describeVariants } from "../felt/terms.js";
import { playLink } from "../page/address.js";
import { reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { submitting } from "../page/fields.js";
import { frame, homeButton, message } from "../page/frame.js";
import { t } from "../page/language.js";
import { explain } from "../page/notices.js";
import { nameField, underName } from "./name.js";

export const queens = () =>
  h(
    "div.queens",
    { "aria-hidden": true },
    ["QC", "QS", "QH", "QD"].map((code) => card(code)),
  );

/** The table takes the invitation's place in the browser's history. */
function goToTable(id) {
  history.replaceState(null, "", playLink({ table: id }));
  reopen();
}

export function joinForm(id, invite) {
  const join = ({ name }) =>
    underName(
      name,
      () => joinTable(id, invite),
      () => goToTable(id),
    );
  return h("form", { onsubmit: submitting(join) }, nameField(), h("button.primary", t("join")));
}

/** Without an `invite`, it is for a player who was invited by id or offered a rematch. */
export function invitationScreen(id, invite) {
  let isOpen = true;
  const preview = new Fetched(async () => {
    const get = () => call("GET", `${tablePath(id)}/preview`, { query: { invite } });
    // A token that is refused has been forgotten, and the invite works without one.
    const table = await get().catch((problem) => {
      if (problem.status !== 401) throw problem;
      return get();
    });
    if (isOpen && (table.you !== null || table.status !== "waiting")) goToTable(id);
    return table;
  });
  const offer = (table) =>
    h(
      "section.hero.invitation",
      h("div.welcome", queens(), h("h1.invited", t("invited"))),
      h("div", termList(table), joinForm(id, invite)),
    );
  return {
    draw() {
      if (preview.data) return frame("home", null, offer(preview.data));
      const { problem } = preview;
      if (!problem) return message(t("loading"));
      if (problem.code === "table_not_found") return message(t("invitation.gone"), homeButton());
      return message(explain(problem), h("button", { onclick: reopen }, t("retry")), homeButton());
    },
    table: () => preview.data,
    close: () => (isOpen = false),
  };
}

/** All that sitting down agrees to. */
function termList(table) {
  const { host, rules, seats } = table;
  const taken = seats.filter(isTaken).map(({ seat }) => seat);
  const stake = chipsAPoint(table);
  const terms = {
    host: host?.name && isolated(host.name),
    seated: `${namesOf(table, taken)} (${taken.length}/${seats.length})`,
    stake: stake ? h("b", t("invitation.a_point", { n: stake })) : t("invitation.no_stake"),
    buy_in: stake && rules.buy_in && t("count.chips", { n: rules.buy_in }),
    rake: stake && table.rake && describeRake(table.rake),
    rules: [describePlay(rules), ...describeVariants(rules)].join(" · "),
  };
  return h(
    "dl.table-terms",
    Object.entries(terms).map(
      ([name, value]) => Boolean(value) && [h("dt", t(`invitation.${name}`)), h("dd", value)],
    ),
  );
}
