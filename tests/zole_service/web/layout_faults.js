// Run in a page: everything that a reader could not read or reach there, as a list of sentences.
() => {
  const SLACK = 1.5;
  const LEAST_SCROLLER = 150;
  const LEAST_CARD = { ".hand .card": 56, ".played .card": 40, ".seat .card-row .card": 22 };
  const faults = new Set();
  const page = document.documentElement;
  const root = document.querySelector("dialog[open]") ?? document.getElementById("app");

  const box = (node) => node.getBoundingClientRect();
  const call = (node) =>
    `<${node.localName} ${node.className}> "${(node.ariaLabel ?? node.textContent).slice(0, 40)}"`;
  const isShown = (node) =>
    node.checkVisibility() && !node.closest(".unseen, .board:has(.cover) .felt");
  const all = (selector) => [...root.querySelectorAll(selector)].filter(isShown);
  const fitsAcross = (inner, outer) =>
    inner.left >= outer.left - SLACK && inner.right <= outer.right + SLACK;
  const fitsDown = (inner, outer) =>
    inner.top >= outer.top - SLACK && inner.bottom <= outer.bottom + SLACK;
  const overlap = (a, b, by) =>
    Math.min(a.right, b.right) - Math.max(a.left, b.left) > by &&
    Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > by;
  const inWindow = { left: 0, top: 0, right: page.clientWidth, bottom: page.clientHeight };

  /** Each line of text, with the nearest box that scrolls it. */
  function linesOfText() {
    const lines = [];
    const walker = document.createTreeWalker(root, NodeFilter.SHOW_TEXT);
    while (walker.nextNode()) {
      const node = walker.currentNode.parentElement;
      if (!walker.currentNode.data.trim() || !isShown(node) || node.closest(".card, select"))
        continue;
      // A player's long name alone may be cut short, with an ellipsis and the whole in its title.
      const isCutName = node.matches(".name[title]") && node.scrollWidth > node.clientWidth;
      if (isCutName && node.clientWidth < 28) faults.add(`${call(node)} has no room`);
      const range = document.createRange();
      range.selectNode(walker.currentNode);
      for (const rect of isCutName ? [box(node)] : range.getClientRects()) {
        if (rect.width > 0) lines.push({ node, rect, scroller: checkClipping(node, rect) });
      }
    }
    return lines;
  }

  function checkClipping(node, rect) {
    const own = node.closest("button, .button, .plate, .tag, td, th, .panel");
    if (own && !fitsAcross(rect, box(own))) {
      faults.add(`${call(node)} spills out of its box`);
    }
    if (!fitsAcross(rect, inWindow)) faults.add(`${call(node)} runs off the window`);
    let scroller = null;
    for (let outer = node; outer !== root.parentElement; outer = outer.parentElement) {
      const { overflowX, overflowY } = getComputedStyle(outer);
      if (overflowY === "auto" && outer.scrollHeight > outer.clientHeight + SLACK) {
        scroller ??= outer;
        if (outer.clientHeight < LEAST_SCROLLER) faults.add(`${call(outer)} is only a strip`);
      }
      const isCutAcross = overflowX !== "visible" && !fitsAcross(rect, box(outer));
      const isCutDown = overflowY !== "visible" && !scroller && !fitsDown(rect, box(outer));
      if (isCutAcross || isCutDown) faults.add(`${call(node)} is clipped by ${call(outer)}`);
    }
    return scroller;
  }

  function checkText() {
    const lines = linesOfText();
    lines.forEach((one, index) => {
      for (const other of lines.slice(index + 1)) {
        const areBeside = one.scroller === other.scroller && one.node !== other.node;
        if (areBeside && overlap(one.rect, other.rect, 4)) {
          faults.add(`${call(one.node)} lies over ${call(other.node)}`);
        }
      }
    });
    const ruler = document.createElement("canvas").getContext("2d");
    for (const select of all("select")) {
      const { fontSize, fontFamily } = getComputedStyle(select);
      ruler.font = `${fontSize} ${fontFamily}`;
      const { text } = select.selectedOptions[0];
      if (ruler.measureText(text).width > select.clientWidth - 38) {
        faults.add(`the choice "${text}" is clipped`);
      }
    }
  }

  function checkFelt() {
    const things = all(".plate, .seat .card-row, .seat .tag, .played .card");
    things.forEach((one, index) => {
      for (const other of things.slice(index + 1)) {
        const [mine, theirs] = [one, other].map((each) => each.closest(".seat"));
        // Two open hands must have clear space between them. The trick's cards may touch.
        const by = one.matches(".card-row") && other.matches(".card-row") ? -4 : 4;
        if (mine !== theirs && overlap(box(one), box(other), by)) {
          faults.add(`${call(one)} runs into ${call(other)}`);
        }
      }
    });
    for (const [selector, least] of Object.entries(LEAST_CARD)) {
      if (all(selector).some((card) => card.offsetWidth < least)) {
        faults.add(`${selector} is under ${least} px wide`);
      }
    }
  }

  function isOnTop(control) {
    const { left, top, width, height } = control.getClientRects()[0];
    // The cards of a hand overlap, and are held by their left edge.
    const x = left + (control.matches(".card") ? 10 : width / 2);
    return control.contains(document.elementFromPoint(x, top + height / 2));
  }

  /** At a live table, nobody should have to scroll to what the game is waiting for. */
  function checkInSight() {
    if (page.scrollWidth > page.clientWidth) faults.add("the page scrolls sideways");
    const needed =
      ".choices button, .prompt, .hand :is(.card, input), .cover :is(h2, .deciding), .cover .paper > .buttons > *";
    for (const node of all(`main.table :is(${needed})`)) {
      if (!fitsDown(box(node), inWindow)) faults.add(`${call(node)} is below the fold`);
      else if (!isOnTop(node)) faults.add(`${call(node)} is covered`);
    }
    const [board, controls] = [".replay .board", ".controls .buttons"].map((each) => all(each)[0]);
    if (board && box(controls).bottom - box(board).top > page.clientHeight) {
      faults.add("the table and its controls cannot be seen together");
    }
  }

  function checkControls() {
    const scrollers = [page, ...root.querySelectorAll("*")].map((each) => [each, each.scrollTop]);
    for (const control of all("button, a, input, select, summary")) {
      control.scrollIntoView({ block: "center" });
      if (!fitsAcross(box(control), inWindow)) faults.add(`${call(control)} is out of reach`);
      else if (!isOnTop(control)) faults.add(`${call(control)} is covered`);
    }
    for (const [each, top] of scrollers) if (each.scrollTop !== top) each.scrollTop = top;
  }

  for (const animation of document.getAnimations()) animation.cancel();
  scrollTo(0, 0);
  checkText();
  checkFelt();
  checkInSight();
  checkControls();
  return [...faults];
};
