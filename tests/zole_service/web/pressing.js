// Run in a page: presses every control on show, and every control of each dialog that opens.
//
// Each change that the page asks for is refused here, so the service's state stays as it is.
async (done) => {
  const pressed = new Set(done);
  const [seen, links, dead] = [new Set(), new Set(), []];
  const [home, realFetch] = [location.href, window.fetch];
  let [pending, effects] = [0, 0];

  window.fetch = async (url, options = {}) => {
    effects++;
    const isChange = (options.method ?? "GET") !== "GET" && !String(url).endsWith("/tickets");
    if (isChange) return Response.json({ code: "refused", detail: "Refused." }, { status: 409 });
    pending++;
    try {
      const answer = await realFetch(url, options);
      await answer.clone().arrayBuffer();
      return answer;
    } finally {
      pending--;
    }
  };
  // These answer at once here, so that a slow clipboard is not taken for a dead button.
  window.print = navigator.clipboard.writeText = async () => effects++;
  const observer = new MutationObserver(() => effects++);
  observer.observe(document.body, { subtree: true, childList: true, attributes: true, characterData: true });
  let hasLeft = false;
  addEventListener("hashchange", () => (hasLeft = true));

  async function settle() {
    do await new Promise((wake) => setTimeout(wake, 15));
    while (pending > 0);
  }

  const dialog = () => document.querySelector("dialog[open]");
  function nameOf(control) {
    // The rows of a list are all the same control.
    const row = control.closest(".moves, .marks, .hand, .phrases");
    const words = row?.className ?? control.ariaLabel ?? (control.name || control.textContent);
    const place = dialog()?.querySelector("h2").textContent ?? "";
    return `${place} > ${control.localName} ${words}`.replace(/\d+/g, "#");
  }

  function controls() {
    const root = dialog() ?? document.getElementById("app");
    for (const link of root.querySelectorAll("a[href]")) links.add(link.href);
    const all = [...root.querySelectorAll("button, summary, select, input")].filter(
      (each) => each.checkVisibility() && !each.disabled && each.ariaDisabled !== "true",
    );
    for (const each of all) seen.add(nameOf(each));
    // A control that takes others away with it comes after them.
    const turn = (each) =>
      each.closest("dialog > header, .reminder") ? 2 : each.closest(".cover, .hint") ? 0 : 1;
    return all.sort((one, other) => turn(one) - turn(other));
  }

  async function press(control) {
    const name = nameOf(control);
    document.getElementById("notices").replaceChildren();
    for (const input of control.form?.querySelectorAll("input:required:not([type=file])") ?? []) {
      input.value ||= "1";
    }
    observer.takeRecords();
    const before = effects;
    if (control.matches("select")) {
      control.selectedIndex = (control.selectedIndex + 1) % control.length;
      control.dispatchEvent(new Event("change", { bubbles: true }));
    } else if (control.matches("[type=range], [type=search]")) {
      if (control.type === "range") control.stepUp();
      else control.value = "1";
      control.dispatchEvent(new Event("input", { bubbles: true }));
    } else {
      control.focus();
      control.click();
    }
    await settle();
    if (control.matches("button:not([aria-current])") && effects === before) dead.push(name);
    // The other language would give every control a new name.
    if (control.lang) control.click();
  }

  /** `path` names the controls that lead to this dialog, to open it again once it has closed. */
  async function pressAll(path) {
    const title = () => dialog()?.querySelector("h2").textContent;
    const own = title();
    for (;;) {
      if (hasLeft) return;
      if (title() !== own) {
        dialog()?.close();
        await settle();
        for (const name of path) {
          const step = controls().find((each) => nameOf(each) === name);
          if (step) await press(step);
        }
        if (title() !== own) return;
      }
      const control = controls().find((each) => !pressed.has(nameOf(each)));
      if (!control) return;
      const name = nameOf(control);
      pressed.add(name);
      await press(control);
      if (dialog() && title() !== own) await pressAll([...path, name]);
    }
  }

  await settle();
  await pressAll([]);
  observer.disconnect();
  window.fetch = realFetch;
  const missed = [...seen].filter((name) => !pressed.has(name));
  return { pressed: [...pressed], missed, dead, links: [...links], home, hasLeft };
};
