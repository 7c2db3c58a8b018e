// Builds elements. Strings become text nodes, never HTML, so users' text stays text.

const HANDLERS = ["onclick", "oninput", "onchange", "onsubmit"];

/** Children may be nested arrays. null, undefined, "" and false are left out, so `test && el(...)` works. */
const present = (children) => children.flat(Infinity).filter((child) => child || child === 0);

function build(node, attributes, children) {
  for (const [name, value] of Object.entries(attributes ?? {})) {
    if (name.startsWith("on")) node[name] = value;
    else if (name === "class") node.setAttribute(name, present([value]).join(" "));
    else if (name === "style") Object.entries(value).forEach((rule) => node.style.setProperty(...rule));
    else if (name.startsWith("aria-") && typeof value === "boolean") node.setAttribute(name, value);
    else if (value !== false && value != null) node.setAttribute(name, value === true ? "" : value);
  }
  node.append(...present(children));
  return node;
}

/** `el("p", {class: ["note", late && "bad"], style: {"--seat": 3}, onclick}, "Text", more)` */
export const el = (tag, attributes, ...children) => build(document.createElement(tag), attributes, children);

export const svg = (tag, attributes, ...children) =>
  build(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

export const button = (label, onclick, attributes) => el("button", { type: "button", onclick, ...attributes }, label);

/** A labelled input: `field("Reason", {name: "reason", required: true})`. */
export const field = (label, attributes) => el("label", { class: "field" }, label, el("input", attributes));

/**
 * Makes `parent` hold these children, changing in place what is already there. A live update therefore never takes
 * a button from under a finger, or the focus from a field. Keep no reference to the nodes that you pass in.
 */
export function render(parent, ...children) {
  const wanted = present(children).map((child) => (child instanceof Node ? child : new Text(child)));
  wanted.forEach((node, index) => {
    const old = parent.childNodes[index];
    if (!old) parent.append(node);
    else if (old.nodeName === node.nodeName) update(old, node);
    else old.replaceWith(node);
  });
  while (parent.childNodes.length > wanted.length) parent.lastChild.remove();
}

function update(old, node) {
  if (old.nodeType === Node.TEXT_NODE) {
    if (old.data !== node.data) old.data = node.data;
    return;
  }
  for (const name of old.getAttributeNames()) if (!node.hasAttribute(name)) old.removeAttribute(name);
  for (const { name, value } of node.attributes) {
    if (old.getAttribute(name) === value) continue;
    // The content security policy allows styles through the object model only.
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  for (const name of HANDLERS) old[name] = node[name];
  render(old, [...node.childNodes]);
}
