// Players' reports, with what was said at the table, and the operator's decision on each.

import { callAsOperator } from "../api/operator.js";
import { isolated } from "../felt/names.js";
import { replayLink } from "../page/address.js";
import { reopen } from "../page/app.js";
import { h } from "../page/dom.js";
import { choice } from "../page/fields.js";
import { dateAndTime, t } from "../page/language.js";
import { PagedList } from "../page/paged-list.js";
import { actButton } from "./intervention.js";

/** Returns the function that draws the panel. `filter` has a `player` or a `status`. */
export function reportsPanel(filter) {
  const names = new Map();
  async function lookUp(id) {
    const { players } = await callAsOperator("GET", "operator/players", { query: { id } });
    names.set(id, players[0]?.name);
  }
  const reports = new PagedList("reports", async (after) => {
    const query = { ...filter, after, limit: 20 };
    const page = await callAsOperator("GET", "operator/reports", { query });
    await Promise.all([...new Set(page.reports.map((each) => each.reporter))].map(lookUp));
    return page;
  });
  return () =>
    h(
      "section.panel.reports",
      h("h2", t(filter.player ? "desk.reports" : "desk.open_reports")),
      reports.draw((report) => row(report, names.get(report.reporter)), t("desk.no_reports")),
    );
}

const resolutionField = () =>
  choice(
    t("desk.resolution"),
    { name: "resolution" },
    ["upheld", "dismissed"].map((each) => [each, t(`desk.report.${each}`)]),
  );

function row({ id, at, player, name, reporter, table, reason, messages, closing }, reporterName) {
  const accused = isolated(name ?? t("desk.erased"));
  const accuser = isolated(reporterName ?? t("desk.erased"));
  const when = (time) => h("time", { datetime: time }, dateAndTime(time, "medium"));
  const link = (place, label) => h("a", { href: replayLink(place) }, label);
  const said = (message) =>
    h(
      "p.said",
      h("b", message.player === player ? accused : accuser, ": "),
      h("bdi", message.text ?? t(`phrase.${message.phrase}`)),
      h("span.soft", " · ", when(message.at)),
    );
  return h(
    "li",
    { key: id },
    h(
      "div",
      h(
        "p.seated",
        link({ player }, accused),
        link({ player: reporter }, t("desk.reporter", { name: accuser })),
        table && link({ table }, t("replay.open")),
      ),
      h("p", h("bdi", reason)),
      messages.map(said),
      h(
        "p.soft",
        h(
          "span.tag",
          { class: !closing && "red" },
          t(`desk.report.${closing?.resolution ?? "open"}`),
        ),
        [` ${t("desk.reported")} `, when(at)],
        closing && [` · ${t("desk.decided")} `, when(closing.at), " · ", h("bdi", closing.note)],
      ),
    ),
    !closing &&
      actButton("decide", {
        path: `reports/${id}/close`,
        fields: resolutionField,
        done: reopen,
      }),
  );
}
