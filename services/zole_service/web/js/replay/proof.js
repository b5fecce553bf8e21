// "Verify": the checks of `verifier/`, run in this browser on the table's export.

import { Problem, request } from "../api/requests.js";
import { nameOf, namesOf } from "../felt/names.js";
import { openDialog, redraw } from "../page/app.js";
import { h } from "../page/dom.js";
import { field, submitting } from "../page/fields.js";
import { t } from "../page/language.js";
import { explain, failure } from "../page/notices.js";
import { servicesWords } from "./findings.js";
import { drawnPart, readEvents } from "./history.js";

const KEY = "\\s*[0-9a-fA-F]{64}\\s*";
const MODULES = ["primitives", "history", "inclusion"];

export const verifyButton = (replay) =>
  h("button", { onclick: () => showProof(replay) }, t("proof.verify"));

function showProof(replay) {
  let [ownKey, proof, problem] = ["", null, null];
  async function run() {
    proof = problem = null;
    redraw();
    const key = ownKey;
    const outcome = await prove(replay, key).then(
      (found) => [found, null],
      (error) => [null, error],
    );
    if (key === ownKey) [proof, problem] = outcome;
    redraw();
  }
  const withKey = ({ key }) => {
    ownKey = key.trim().toLowerCase();
    return run();
  };
  function body() {
    // Web Crypto is missing without HTTPS, and an older browser's has no Ed25519.
    if (!crypto.subtle) return h("p", t("proof.needs_https"));
    if (problem?.name === "NotSupportedError") return h("p", t("proof.unable"));
    const state = problem ? failure(problem, run) : proof ? findings(proof) : t("verdict.pending");
    const input = h("input", { name: "key", pattern: KEY, autocomplete: "off" });
    return [
      h("div.proof", { role: "status" }, state),
      h(
        "form.beside",
        { onsubmit: submitting(withKey) },
        field(t("proof.own_key"), input),
        h("button", t("proof.again")),
      ),
      h("p.soft", t("proof.limits")),
      proof?.runs.length > 0 && shuffleList(replay.view, proof.runs),
    ];
  }
  openDialog(() => t("proof.title"), body);
  if (crypto.subtle) run();
}

/** Trusts `ownKey` alone if there is one, and otherwise the keys that the service lists. */
async function prove(replay, ownKey) {
  const [{ trustedKeys, canonical }, { checkHistory, runsOf }, { checkInclusion }] = await Promise.all(
    MODULES.map((name) => import(`../../../verifier/${name}.mjs`)),
  ).catch(() => Promise.reject(new Problem(0)));
  // The proof first: the export that follows it then reaches at least as far.
  const inclusion = await replay.inclusion().catch((missing) => ({ missing }));
  const events = await replay.download((answer) => readEvents(answer, (event) => event));
  const publicKeys = ownKey ? [ownKey] : await listedKeys();
  const keys = await trustedKeys(publicKeys);
  let history = await checkHistory(events, keys);
  const isSame = ({ isDelay, ...shown }) => {
    const checked = events[shown.seq - 1];
    if (checked?.table !== replay.id) return false;
    // More may have been unsealed since the viewer loaded.
    const part = { ...drawnPart(checked), ...(!shown.secret && { secret: undefined }) };
    return canonical(part) === canonical(shown);
  };
  const other =
    history.verdict !== "unsound" && replay.history.events.find((each) => !isSame(each));
  if (other)
    history = { verdict: "unsound", seq: other.seq, reason: "it is not what this page shows" };
  return {
    history,
    runs: runsOf(history.deals ?? []),
    register: inclusion.missing ? inclusion : await checkInclusion(inclusion, events, keys),
    signatures: events.filter(({ signature }) => signature).length,
    publicKeys,
    isOwnKey: Boolean(ownKey),
  };
}

async function listedKeys() {
  const { keys, imported_keys: imported } = await request("GET", "keys");
  return [...keys, ...imported].map((key) => key.public_key);
}

function findings({ history, register, signatures, publicKeys, isOwnKey }) {
  const verdicts = [history.verdict, register.verdict ?? "unproved"];
  const verdict = ["unsound", "unproved", "proved"].find((each) => verdicts.includes(each));
  const isWrongKey = verdict === "unproved" && history.doubt === "untrusted_key";
  const headline = !isWrongKey ? verdict : isOwnKey ? "wrong_key" : "untrusted";
  return [
    h("div.verdict", { class: isWrongKey ? "unsound" : verdict }, h("b", t(`verdict.${headline}`))),
    h("ul.checks", historyChecks(history, signatures), registerCheck(register)),
    servicesWords([history.reason, register.reason]),
    h(
      "details",
      h("summary", t(isOwnKey ? "proof.with_own_key" : "proof.with_listed_keys")),
      publicKeys.map((key) => h("p", h("code", key))),
    ),
  ];
}

const SIGNS = { proved: "✓", unproved: "?", unsound: "✗" };
const check = (verdict, text) =>
  h("li", { class: verdict }, h("b", { "aria-hidden": true }, SIGNS[verdict]), h("span", text));

function historyChecks({ verdict, seq, doubt, events, shuffles }, signatures) {
  if (verdict === "unsound") return check(verdict, t("proof.fault", { n: seq }));
  const counted = (name, n) => check(n > 0 ? "proved" : "unproved", t(`proof.${name}`, { n }));
  return [
    counted("chain", events),
    doubt === "untrusted_key"
      ? check("unsound", t("proof.untrusted"))
      : counted("signatures", signatures),
    counted("shuffles", shuffles),
    doubt === "no_close" && check("unproved", t("verdict.open")),
  ];
}

/** Whose word a run of deals rests on, and what choices were left. */
function runCheck(view, { first, last, shuffle: { restsOn, missed, looseEntropy, cutBySeat } }) {
  const seatOf = (id) => view.seats.findIndex(({ player }) => player === id);
  const names = namesOf(view, restsOn.map(seatOf));
  const choices = [
    looseEntropy && t("shuffle.loose"),
    ...missed.map((id) => t("shuffle.missed", { name: nameOf(view, seatOf(id)) })),
    cutBySeat !== null && t("shuffle.cut", { name: nameOf(view, cutBySeat) }),
  ].filter(Boolean);
  const sentences = [
    first === last ? t("shuffle.deal", { n: first }) : t("shuffle.deals", { first, last }),
    names ? t("shuffle.rests_on", { names }) : t("shuffle.nobody"),
    ...choices,
  ];
  return check(names && choices.length === 0 ? "proved" : "unproved", sentences.join(" "));
}

function shuffleList(view, runs) {
  const line = (run) => runCheck(view, run);
  return h(
    "section.shuffles",
    h("h3", t("shuffle.title")),
    h("p.soft", t("shuffle.about")),
    h("ul.checks", runs.map(line)),
  );
}

function registerCheck({ missing, verdict, seq, index }) {
  if (missing) return check("unproved", t("proof.register.missing", { why: explain(missing) }));
  return check(verdict, t(`proof.register.${verdict}`, { seq, index }));
}
