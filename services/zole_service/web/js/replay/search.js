// The operators' way in: signing in, and finding tables by player, status and date.

import { callAsOperator, isOperator, signIn, signOut } from "../api/operator.js";
import { isTaken, nameOf } from "../felt/names.js";
import { amount } from "../felt/explanation.js";
import { replayLink } from "../page/address.js";
import { redraw, reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { choice, field, submitting } from "../page/fields.js";
import { frame, message } from "../page/frame.js";
import { dateAndTime, t, timeZone } from "../page/language.js";
import { complain, failure, notify } from "../page/notices.js";

const STATUSES = ["waiting", "playing", "paused", "closed"];
const ID = "\\s*[0-9a-f]{20}\\s*";

export function signInForm() {
  if (isOperator()) return null;
  const refused = (problem) =>
    [401, 403].includes(problem.status) ? notify(t("operator.refused")) : complain(problem);
  const submit = ({ token }) => signIn(token.trim()).then(reopen, refused);
  const input = h("input", {
    name: "token",
    type: "password",
    required: true,
    autocomplete: "off",
  });
  return h(
    "form",
    { onsubmit: submitting(submit) },
    field(t("operator.token"), input),
    h("button.primary", t("operator.sign_in")),
    h("p.soft", t("operator.kept")),
  );
}

/** The API reads a bare day in UTC, but the rows show the reader's own time, so the filter must. */
function localTime(day, time) {
  const instant = new Date(`${day}T${time}`);
  return Number.isNaN(instant.getTime()) ? day : instant.toISOString();
}

export function searchScreen({ player, status, since, until }) {
  const filters = { player, status, since, until };
  const days = { since: localTime(since, "00:00"), until: localTime(until, "23:59:59.999") };
  let [tables, next, problem, isLoading] = [[], null, null, false];

  async function more() {
    [problem, isLoading] = [null, true];
    redraw();
    const query = { ...filters, ...days, after: next };
    try {
      const page = await callAsOperator("GET", "operator/tables", { query });
      [tables, next] = [[...tables, ...page.tables], page.next];
    } catch (refusal) {
      problem = refusal;
    }
    isLoading = false;
    redraw();
  }

  function endOfList() {
    if (isLoading) return h("p.soft", t("loading"));
    if (problem) return failure(problem, more);
    if (next) return h("button", { onclick: more }, t("operator.more"));
    return tables.length === 0 && h("p.soft", t("operator.none"));
  }

  function draw() {
    document.title = `${t("operator.title")} · Zole`;
    if (!isOperator()) return message(t("operator.title"), signInForm());
    const leave = () => {
      signOut();
      reopen();
    };
    return frame(
      "search",
      h("button.quiet", { onclick: leave }, t("operator.sign_out")),
      h("section.panel", h("h1", t("operator.find")), searchForm(filters)),
      h("section.panel", tables.length > 0 && h("ul.rows", tables.map(row)), endOfList()),
    );
  }

  if (isOperator()) more();
  return { draw };
}

function searchForm({ player, status, since, until }) {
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
      h("button.primary", t("operator.search")),
    ),
    h("p.soft", t("operator.zone", { zone: timeZone() })),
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
    table.created_at && dateAndTime(table.closed_at ?? table.created_at),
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
    ),
    h(
      "a.button",
      { href: replayLink({ table: table.id }), "aria-describedby": label },
      t("replay.open"),
    ),
  );
}
