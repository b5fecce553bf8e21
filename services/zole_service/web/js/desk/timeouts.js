// The evidence for "I played in time": a timeout's deadline, and what the seat sent for that turn.

import { cardNames } from "../felt/cards.js";
import { nameOf } from "../felt/names.js";
import { redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { language, t } from "../page/language.js";
import { failure } from "../page/notices.js";

// The service keeps so many of a player's refused moves at a table, for so long after the last.
const KEPT_MOVES = 100;
const KEPT_MS = 7 * 24 * 3600 * 1000;
// Refusals for which the move itself is not to blame.
const NOT_THE_RULES = ["table_paused", "player_suspended", "stale_turn", "seat_left"];
const TONES = { late: "red", illegal: "gold", refused: "gold", nothing: "light", unknown: "" };

/** A table's refused moves: every seat's for an operator, and their own for a player. */
export class Timeouts {
  refusals = null;
  problem = null;
  #replay;
  #fetch;

  constructor(replay, fetch) {
    [this.#replay, this.#fetch] = [replay, fetch];
  }

  /** Asks only where there is a timeout to explain, since an operator's look may be logged. */
  async load() {
    const { history } = this.#replay;
    [this.refusals, this.problem] = [null, null];
    if (!history.marks.some((seq) => this.covers(history.event(seq)))) return;
    try {
      this.refusals = (await this.#fetch()).refusals;
    } catch (problem) {
      this.problem = problem;
    }
    redraw();
  }

  /** Whether this is a person's timeout whose evidence the reader may see. */
  covers({ type, data, isDelay }) {
    const { view, isOperator } = this.#replay;
    if (type !== "turn_timed_out" || isDelay) return false;
    return isOperator || data.seat === view.you;
  }

  /** A pause or an outage moves a deadline, so the one that counted is the last that was set. */
  deadlineOf({ seq }) {
    return this.#lastBefore(seq, ({ data }) => data.deadline).data.deadline;
  }

  /** Each is `{kind, ms, refusal}`, where `ms` is the time from the deadline. Empty until loaded. */
  findings(event) {
    if (!this.refusals || !this.covers(event)) return [];
    const { seat, number } = event.data;
    const own = this.refusals.filter((each) => each.seat === seat);
    const sent = own.filter(({ turn, action }) => (turn?.number ?? action.turn) === number);
    if (sent.length === 0) return [{ kind: this.#wouldBeKept(event, own) ? "nothing" : "unknown" }];
    const deadline = Date.parse(this.deadlineOf(event));
    return sent.map((refusal) => {
      const ms = Date.parse(refusal.arrived_at) - deadline;
      const early = NOT_THE_RULES.includes(refusal.code) ? "refused" : "illegal";
      return { kind: ms >= 0 ? "late" : early, ms: Math.abs(ms), refusal };
    });
  }

  /** Whether a move for this turn would still be among the seat's records, which are oldest first. */
  #wouldBeKept({ seq }, own) {
    const start = Date.parse(this.#lastBefore(seq, ({ type }) => type === "turn_started").at);
    if (own.length > 0 && Date.parse(own[0].arrived_at) < start) return true;
    return own.length < KEPT_MOVES && Date.parse(this.#replay.view.now) - start < KEPT_MS;
  }

  #lastBefore(seq, isWanted) {
    const { history } = this.#replay;
    while (!isWanted(history.event(--seq)));
    return history.event(seq);
  }
}

const seconds = (ms) => (ms / 1000).toLocaleString(language, { maximumFractionDigits: 3 });

const exactly = (time) =>
  new Date(time).toLocaleTimeString(language, {
    hour: "2-digit",
    minute: "2-digit",
    second: "2-digit",
    fractionalSecondDigits: 3,
    hourCycle: "h23",
  });

const tag = ({ kind, ms = 0 }) =>
  h("span.tag", { class: TONES[kind] }, t(`sent.${kind}`, { n: seconds(ms) }));

/** The first finding of each kind, for a list's line. */
export const timeoutTags = (event, { timeouts }) =>
  timeouts
    .findings(event)
    .filter(({ kind }, index, all) => all.findIndex((each) => each.kind === kind) === index)
    .map(tag);

function describeMove({ type, contract, card, cards, position }) {
  const shown = cardNames(cards ?? (card ? [card] : []));
  return t(`sent.move.${type}`, { what: contract ? t(`contract.${contract}`) : shown || position });
}

export function timeoutEvidence(event, { timeouts, view }) {
  if (!timeouts.covers(event)) return null;
  const deadline = timeouts.deadlineOf(event);
  const line = (finding) => {
    const { kind, ms, refusal } = finding;
    if (!refusal) return h("p", tag(finding), " ", t(`sent.${kind}.text`));
    const { arrived_at: at, action, code } = refusal;
    return h(
      "p",
      h("time", { datetime: at }, exactly(at)),
      " ",
      tag(finding),
      ` ${describeMove(action)} `,
      kind !== "late" && [t("sent.early", { n: seconds(ms) }), " ", h("code", code)],
    );
  };
  return h(
    "div.evidence",
    h("b", t("sent.title", { name: nameOf(view, event.data.seat) })),
    h("p", h("time", { datetime: deadline }, exactly(deadline)), " ", t("sent.deadline")),
    timeouts.problem
      ? failure(timeouts.problem, () => timeouts.load())
      : timeouts.refusals
        ? timeouts.findings(event).map(line)
        : h("p", t("loading")),
  );
}
