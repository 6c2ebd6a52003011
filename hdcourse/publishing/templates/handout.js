// Makes the page fit for paper, and then lists in window.faults whatever is still wrong.
const all = selector => [...document.querySelectorAll(selector)];
const element = (tag, textContent, className = "") =>
  Object.assign(document.createElement(tag), {textContent, className});

// Paper cannot fold, so hints and answers go on pages of their own, at the end.
function moveFoldedToTheEnd() {
  const folded = all("details:not(details details)");
  const notes = element("section", "", "notes");
  notes.append(element("h2", "Notes: hints and answers"));
  let heading, lastHeading, number = 0;
  for (const node of all("h1, h2, h3, details")) {
    if (node.tagName != "DETAILS") { heading = node.closest("details") ? heading : node; continue; }
    node.open = true;
    if (!folded.includes(node)) continue;
    const summary = node.querySelector("summary");
    const name = summary?.textContent.trim() || "Details";
    summary?.remove();
    if (heading != lastHeading) notes.append(element("h3", heading.textContent));
    lastHeading = heading;
    const note = element("div", "", "note");
    note.append(element("b", `Note ${++number}. ${name}`), ...node.childNodes);
    notes.append(note);
    node.replaceWith(element("span", `${name}: see note ${number} at the end. `, "pointer"));
  }
  if (number) document.body.append(notes);
}

function shrinkWhatIsTooWide() {
  const margin = document.body.getBoundingClientRect().right;
  for (const node of all("table, .MathJax_CHTML")) {
    const {left, width} = node.getBoundingClientRect();
    if (left + width > margin) node.style.zoom = 0.98 * (margin - left) / width;
  }
}

// TeX that MathJax did not take for a formula, as when a brace is never closed.
function rawTeX() {
  const prose = document.body.cloneNode(true);
  prose.querySelectorAll("pre, code, script, style, .mjx-chtml").forEach(node => node.remove());
  return prose.textContent.match(/\$[^$\n]*(\\[a-zA-Z]+|[_^]\{)[^$\n]*\$?|\$\$.+/g) ?? [];
}

async function prepare() {
  if (!window.MathJax?.Hub) return ["MathJax could not be loaded. Try --offline"];
  const faults = [];
  const {Register} = MathJax.Hub;
  Register.MessageHook("TeX Jax - parse error", ([, why, tex]) => faults.push(`$${tex}$: ${why}`));
  Register.MessageHook("Math Processing Error", ([, tex]) => faults.push(`$${tex.text}$ failed`));
  MathJax.Ajax.loadError = file => window.faults = [`${file} could not be loaded`];
  moveFoldedToTheEnd();
  await new Promise(done => Register.StartupHook("End", done));
  await new Promise(done => MathJax.Hub.Queue(["Typeset", MathJax.Hub], done));
  await document.fonts.ready;
  shrinkWhatIsTooWide();
  // MathJax looks for each font on the machine first. The names of its own copies end in w.
  const lost = [...document.fonts].filter(font => font.status == "error" && /w$/.test(font.family));
  const broken = all("img[src]").filter(picture => !picture.naturalWidth);
  return [
    ...faults,
    ...document.body.scrollWidth > document.body.clientWidth + 2 ? ["something is wider than the paper"] : [],
    ...rawTeX().map(tex => `${tex} is not a whole formula`),
    ...lost.map(font => `the font ${font.family} could not be loaded`),
    ...broken.map(picture => `the picture ${picture.getAttribute("src").slice(0, 80)} cannot be shown`),
  ];
}

addEventListener("load", () => prepare().catch(error => [String(error)]).then(faults => window.faults ??= faults));
