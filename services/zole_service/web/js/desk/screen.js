// The operators' way in: signing in, the desk's panels, and finding tables by player, status and date.

import { callAsOperator, isOperator, signIn, signOut } from "../api/operator.js";
import { amount } from "../felt/explanation.js";
import { isTaken, nameOf } from "../felt/names.js";
import { replayLink } from "../page/address.js";
import { reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { checkbox, choice, field, submitting, textField } from "../page/fields.js";
import { frame, message } from "../page/frame.js";
import { dateAndTime, language, t, timeZone } from "../page/language.js";
import { complain, notify } from "../page/notices.js";
import { PagedList } from "../page/paged-list.js";
import { playerPanels, playerSearch } from "./players.js";
import { reportsPanel } from "./reports.js";

const STATUSES = ["waiting", "playing", "paused", "closed"];
const TIMEOUTS_SHOWN = 5;
const ID = "\\s*[0-9a-f]{20}\\s*";

export function signInForm() {
  if (isOperator()) return null;
  const refused = (problem) =>
    [401, 403].includes(problem.status) ? notify(t("operator.refused")) : complain(problem);
  const submit = ({ token }) => signIn(token.trim()).then(reopen, refused);
  return h(
    "form",
    { onsubmit: submitting(submit) },
    textField(t("operator.token"), "token", { type: "password", required: true }),
    h("button.primary", t("operator.sign_in")),
    h("p.soft", t("operator.kept")),
  );
}

/** The API reads a bare day in UTC, but the rows show the reader's own time, so the filter must. */
function localTime(day, time) {
  const instant = new Date(`${day}T${time}`);
  return Number.isNaN(instant.getTime()) ? day : instant.toISOString();
}

export function deskScreen(place) {
  const draw = isOperator() && desk(place);
  return {
    draw() {
      document.title = `${t("operator.title")} · Zole`;
      // A token that is refused meanwhile has been forgotten.
      return draw && isOperator() ? draw() : message(t("operator.title"), signInForm());
    },
  };
}

/** Returns the function that draws the panels which the address asks for. */
function desk({ name, reports, player, status, since, until, timed_out }) {
  const filters = { player, status, since, until, timed_out };
  const panels = [
    playerSearch(name),
    player && playerPanels(player, { since, until }),
    reports ? reportsPanel({ status: "open" }) : !name && tablePanels(filters),
  ];
  const leave = () => {
    signOut();
    reopen();
  };
  const tools = () => [
    reports || name
      ? h("a.button.quiet", { href: replayLink() }, t("desk.tables"))
      : h("a.button.quiet", { href: replayLink({ reports: "open" }) }, t("desk.reports")),
    h("button.quiet", { onclick: leave }, t("operator.sign_out")),
  ];
  return () =>
    frame(
      "search",
      tools(),
      panels.map((draw) => draw && draw()),
    );
}

function tablePanels(filters) {
  const { since, until, status } = filters;
  const days = { since: localTime(since, "00:00"), until: localTime(until, "23:59:59.999") };
  // A game is on every day that it was played, not only on that of its close.
  const isByPlay = Boolean(since || until) && status !== "waiting";
  const query = { ...filters, ...days, in_play: isByPlay, with_timeouts: true, limit: 20 };
  const tables = new PagedList("tables", (after) =>
    callAsOperator("GET", "operator/tables", { query: { ...query, after } }),
  );
  return () => [
    h("section.panel.filters", h("h2", t("operator.find")), searchForm(filters)),
    h("section.panel.tables", tables.draw(row, t("operator.none"))),
  ];
}

function searchForm({ player, status, since, until, timed_out: timedOut }) {
  const id = (name, value) =>
    h("input", { name, value, pattern: ID, title: t("operator.id_form") });
  const search = ({ table, player, ...rest }) => {
    const place = table ? { table: table.trim() } : { player: player.trim(), ...rest };
    history.pushState(null, "", replayLink(place));
    reopen();
  };
  const statuses = [
    ["", t("operator.any")],
    ...STATUSES.map((each) => [each, t(`status.${each}`)]),
  ];
  return h(
    "form",
    { onsubmit: submitting(search) },
    h(
      "div.fields",
      field(t("operator.table"), id("table")),
      field(t("operator.player"), id("player", player ?? "")),
      field(t("operator.since"), h("input", { name: "since", type: "date", value: since })),
      field(t("operator.until"), h("input", { name: "until", type: "date", value: until })),
      choice(t("operator.status"), { name: "status", value: status ?? "" }, statuses),
      checkbox(t("desk.only_timeouts"), { name: "timed_out", value: "true", checked: !!timedOut }),
      h("button.primary", t("operator.search")),
    ),
    h("p.soft", t("operator.zone", { zone: timeZone() })),
  );
}

function timeoutLinks(table) {
  const link = ({ at, seq, seat }) =>
    h(
      "a",
      { href: replayLink({ table: table.id, at: seq }) },
      nameOf(table, seat),
      ` ${new Date(at).toLocaleTimeString(language)}`,
    );
  return h(
    "p.seated.timeouts",
    h("span.tag.red", t("desk.timeouts")),
    table.timeouts.slice(0, TIMEOUTS_SHOWN).map(link),
    table.timeouts.length > TIMEOUTS_SHOWN && h("span", "…"),
  );
}

function row(table) {
  const seated = table.seats.filter(isTaken);
  const who = ({ seat, player, score }) => {
    const name = nameOf(table, seat);
    return h(
      "span",
      player ? h("a", { href: replayLink({ player }) }, name) : name,
      " ",
      amount(score),
    );
  };
  const about = [
    [table.created_at, table.closed_at].filter(Boolean).map((at) => dateAndTime(at)).join(" – "),
    table.created_at && t("count.deals", { n: table.deals_played }),
    table.stake > 0 && t("options.stake_of", { n: table.stake }),
  ];
  const kind = { damaged: "red", playing: "gold" }[table.status];
  const label = `table-${table.id}`;
  return h(
    "li",
    { key: table.id },
    h(
      "div",
      h("p.seated", seated.map(who)),
      h(
        "p.soft",
        h("span.tag", { class: kind }, t(`status.${table.status}`)),
        about.filter(Boolean).map((part) => ` ${part} · `),
        h("code", { id: label }, table.id),
      ),
      table.timeouts?.length > 0 && timeoutLinks(table),
    ),
    h(
      "a.button",
      { href: replayLink({ table: table.id }), "aria-describedby": label },
      t("replay.open"),
    ),
  );
}
