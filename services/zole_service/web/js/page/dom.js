// Pages are functions from state to a tree of `h` nodes. `patch` changes only what differs, so
// focus, typing and scrolling survive every update. A string is always text, never markup.

const SVG = "http://www.w3.org/2000/svg";
const drawn = new WeakMap();

/** `h("button.primary", {onclick}, "Play")`. `key` names a node among its siblings. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split(".");
  const hasProps = rest[0]?.constructor === Object && !rest[0].tag;
  const { key, ...props } = hasProps ? rest.shift() : {};
  props.class = [...classes, ...[props.class].flat()].filter(Boolean).join(" ") || null;
  return { tag, name: `${selector} ${key ?? ""}`, props, children: rest };
}

export function patch(parent, children) {
  const wanted = [children].flat(Infinity).filter((child) => child || child === 0);
  const spare = new Map();
  for (const node of parent.childNodes) {
    const name = drawn.get(node)?.name;
    if (!spare.get(name)?.push(node)) spare.set(name, [node]);
  }
  const nodes = wanted.map((child) => spare.get(child.name)?.shift() ?? create(child, parent));
  // Removing first means that the nodes which stay need not move, which would cost their focus.
  for (const node of [...spare.values()].flat()) node.remove();
  nodes.forEach((node, index) => {
    const there = parent.childNodes[index];
    if (there !== node) parent.insertBefore(node, there ?? null);
    update(node, wanted[index]);
  });
}

function create({ tag }, parent) {
  if (!tag) return document.createTextNode("");
  const isSvg = tag === "svg" || parent.namespaceURI === SVG;
  return isSvg ? document.createElementNS(SVG, tag) : document.createElement(tag);
}

function update(node, child) {
  if (!child.tag) {
    if (node.data !== String(child)) node.data = child;
    return;
  }
  const before = drawn.get(node);
  if (before === child) return;
  drawn.set(node, child);
  patch(node, child.children);
  for (const name of Object.keys({ ...before?.props, ...child.props })) {
    const [old, value] = [before?.props[name], child.props[name]];
    if (value !== old) assign(node, name, value, old);
  }
  if (!before) child.props.mounted?.(node);
}

function assign(node, name, value, old) {
  if (name === "mounted") return;
  // A handler's result is dropped, since `false` would cancel the event: a form would not be sent.
  if (name.startsWith("on")) node[name] = value ? (event) => void value(event) : null;
  else if (name === "value" || name === "checked") node[name] = value ?? "";
  else if (name === "vars") {
    // Through the CSS object model, since the Content-Security-Policy forbids style attributes.
    for (const each in { ...old, ...value }) node.style.setProperty(`--${each}`, value?.[each]);
  } else if (name.startsWith("aria-") && value != null) node.setAttribute(name, value);
  else if (value == null || value === false) node.removeAttribute(name);
  else node.setAttribute(name, value === true ? "" : value);
}
