// Finding players by name, and one player's account, statement and reports.

import { Fetched } from "../api/fetched.js";
import { callAsOperator } from "../api/operator.js";
import { amount } from "../felt/explanation.js";
import { isolated } from "../felt/names.js";
import { replayLink } from "../page/address.js";
import { reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { submitting, textField } from "../page/fields.js";
import { dateAndTime, t, timeZone } from "../page/language.js";
import { PagedList } from "../page/paged-list.js";
import { playerActs, sanctionTags } from "./player-acts.js";
import { reportsPanel } from "./reports.js";

const get = (path, query) => callAsOperator("GET", path, { query });

/** Returns the function that draws the form, and the players whose names begin with `name`. */
export function playerSearch(name) {
  const found =
    name &&
    new PagedList("players", (after) => get("operator/players", { name, after, limit: 20 }));
  const search = (form) => {
    history.pushState(null, "", replayLink({ name: form.name.trim() }));
    reopen();
  };
  return () =>
    h(
      "section.panel.players",
      h("h1", t("desk.title")),
      h(
        "form.beside",
        { onsubmit: submitting(search) },
        textField(t("desk.name"), "name", { value: name, required: true, maxlength: 200 }),
        h("button.primary", t("desk.find")),
      ),
      found && found.draw(foundRow, t("desk.no_players")),
    );
}

const foundRow = (account) =>
  h(
    "li",
    { key: account.id },
    h(
      "div",
      h("p.seated", h("a", { href: replayLink({ player: account.id }) }, h("bdi", account.name))),
      about(account),
    ),
  );

const about = ({ id, guest, sanctions = [], created_at: since, former_names: former = [] }) =>
  h(
    "p.soft",
    sanctionTags(sanctions),
    [
      guest && t("desk.guest"),
      since && t("desk.since", { time: dateAndTime(since) }),
      former.length > 0 && t("desk.former", { names: former.map(isolated).join(", ") }),
    ].map((part) => part && `${part} · `),
    h("code", id),
  );

/** Returns the function that draws the player's panels. `days` are the statement's period. */
export function playerPanels(id, days) {
  const panels = [accountPanel(id), reportsPanel({ player: id }), statementPanel(id, days)];
  return () => panels.map((draw) => draw());
}

function accountPanel(id) {
  const find = async () => (await get("operator/players", { id })).players[0] ?? { id };
  const account = new Fetched(find);
  const content = (found) => [
    h("h2", h("bdi", found.name ?? t("desk.erased"))),
    about(found),
    found.name && playerActs(found, reopen),
  ];
  return () => h("section.panel.account", account.draw(content));
}

function statementPanel(player, days) {
  const lines = new PagedList("lines", (after) =>
    get("operator/statement", { player, ...days, zone: timeZone(), after, limit: 20 }),
  );
  const total = (name) => h("span", `${t(`desk.${name}`)} `, amount(lines.page[name]));
  return () =>
    h(
      "section.panel.statement",
      h("h2", t("desk.statement")),
      lines.page && h("p.seated", total("opening"), total("closing")),
      lines.draw(statementRow, t("desk.no_lines")),
    );
}

function statementRow({ booked_at: at, kind, chips, reference, table, deal }) {
  const place = deal ? t("deal.number", { n: deal }) : t("replay.open");
  return h(
    "li",
    h(
      "div",
      h(
        "p.seated",
        h("span", t(`ledger.${kind}`)),
        table && h("a", { href: replayLink({ table, deal }) }, place),
      ),
      h("p.soft", dateAndTime(at, "medium"), reference && [" · ", h("bdi", reference)]),
    ),
    amount(chips),
  );
}
