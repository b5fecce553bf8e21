// What an auditor looks for first: whether the history verifies, and its marked events.

import { timeoutTags } from "../desk/timeouts.js";
import { narrate } from "../felt/narration.js";
import { reversalNote } from "../felt/reversals.js";
import { h } from "../page/dom.js";
import { hasText, t } from "../page/language.js";
import { failure } from "../page/notices.js";
import { lastUpTo, markOf } from "./history.js";

const MARKS_LISTED = 12;

export function verdict(replay) {
  const { verification } = replay;
  if (!verification) return h("div.verdict", { role: "status" }, t("verdict.pending"));
  if (verification.failure) {
    return h(
      "div.verdict",
      failure(verification.failure, () => replay.verify()),
    );
  }
  const { fault, events, closed, caveats, disagreements = [] } = verification;
  const name = verification.verdict;
  const isJustOpen = name === "unproved" && !closed;
  const doubts = isJustOpen ? [] : caveats;
  const summary = t(`verdict.${isJustOpen ? "open" : "checked"}`, { n: events });
  const isUntrusted = name === "unproved" && caveats.some(({ code }) => code === "untrusted_key");
  const headline = isUntrusted ? "untrusted" : name === "unproved" && closed ? "in_part" : name;
  return h(
    "div.verdict",
    { role: "status", class: disagreements.length > 0 || isUntrusted ? "unsound" : name },
    h("b", t(`verdict.${headline}`)),
    h("p", fault ? faultLink(replay, fault) : summary),
    doubts.map(({ code }) =>
      h("p", t(hasText(`caveat.${code}`) ? `caveat.${code}` : "caveat.other")),
    ),
    disagreements.length > 0 && h("p", t("verdict.disagrees")),
    servicesWords([fault?.reason, ...[...doubts, ...disagreements].map(({ detail }) => detail)]),
  );
}

function faultLink(replay, { seq }) {
  const event = t("replay.event", { n: seq });
  const canShow = replay.history?.event(seq);
  const link = canShow ? h("button", { onclick: () => replay.show(seq) }, event) : event;
  return [t("verdict.first_fault"), " ", link];
}

/** The service's exact findings are in English only, so they are folded away and labelled so. */
export function servicesWords(details) {
  const lines = details.filter(Boolean).map((detail) => h("p", { lang: "en" }, detail));
  return lines.length > 0 && h("details", h("summary", t("verdict.details")), lines);
}

/** The marked events nearest to the moment on show. A long table can have thousands. */
export function markList(replay) {
  const { history, at, view } = replay;
  const { marks, deals, starts } = history;
  const centred = lastUpTo(marks, at) - MARKS_LISTED / 2;
  const first = Math.max(0, Math.min(centred, marks.length - MARKS_LISTED));
  const listed = marks.slice(first, first + MARKS_LISTED);
  const items = listed.map((seq) => {
    const [event, deal] = [history.event(seq), deals[lastUpTo(starts, seq)]];
    return h(
      "li",
      { key: seq },
      h(
        "button",
        { "aria-current": seq === at ? "step" : null, onclick: () => replay.show(seq) },
        deal && h("span.tag", { class: markOf(event) }, t("deal.number", { n: deal.number })),
        h("span", narrate(event, view), " ", timeoutTags(event, replay)),
      ),
    );
  });
  const reversals = replay.sheet?.reversals ?? [];
  const range = { from: first + 1, to: first + listed.length, n: marks.length };
  return h(
    "section.panel",
    { key: "marks" },
    h("h2", t("mark.title")),
    reversals.map(reversalNote),
    marks.length > 0 && h("ol.marks", items),
    marks.length + reversals.length === 0 && h("p.soft", t("mark.none")),
    marks.length > listed.length && h("p.soft", t("mark.range", range)),
  );
}
