// @ts-check

/**
 * What moves the player of each finding by some steps.
 * @type {Map<HTMLElement, (steps: number) => void>}
 */
const movers = new Map();

/**
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T[]}
 */
function all(parent, selector, type) {
  return [...parent.querySelectorAll(selector)].flatMap((it) => (it instanceof type ? [it] : []));
}

/** Each picture is in the file once, however many steps show it. */
function showPictures() {
  /** @type {Record<string, string>} */
  const pictures = JSON.parse(document.getElementById("pictures")?.textContent ?? "{}");

  for (const image of all(document, "img[data-picture]", HTMLImageElement)) {
    image.loading = "lazy";
    image.src = pictures[image.dataset.picture ?? ""];
  }
}

/**
 * Scrolls a screen's text to its dialog, or else to its first change.
 * @param {HTMLElement} slide
 */
function scrollToNews(slide) {
  const [screen] = all(slide, ".screen", HTMLElement);
  if (!screen) return;
  const lines = [...screen.children].flatMap((run) =>
    (run.textContent ?? "").split("\n").map((text) => ({ text, tag: run.localName })),
  );
  const dialog = lines.findIndex(({ text, tag }) => tag !== "del" && /^\s*dialog\b/.test(text));
  const line = dialog >= 0 ? dialog : lines.findIndex(({ tag }) => tag !== "span") - 2;
  screen.scrollTo(0, (screen.scrollHeight * line) / lines.length);
}

/** @param {HTMLElement} finding */
function play(finding) {
  const [range] = all(finding, ".player input", HTMLInputElement);
  const [output] = all(finding, ".player output", HTMLOutputElement);
  const slides = all(finding, ".slide", HTMLElement);

  const show = () => {
    const current = range ? range.valueAsNumber - Number(range.min) : 0;
    for (const [place, slide] of slides.entries()) slide.hidden = place !== current;
    if (range) output.value = `Step ${range.value} of ${range.max}`;
    if (slides[current]) scrollToNews(slides[current]);
  };
  // A closed finding has no layout to scroll.
  finding.addEventListener("toggle", show);
  if (!range) return;

  /** @param {number} steps */
  const move = (steps) => {
    range.stepUp(steps);
    show();
  };
  for (const button of all(finding, ".controls button", HTMLButtonElement)) {
    button.addEventListener("click", () => move(Number(button.dataset.move)));
  }
  range.addEventListener("input", show);
  range.value = range.max;
  movers.set(finding, move);
  show();
}

/**
 * The arrow keys step through the finding that has the focus, or else the first open one in view.
 * @param {KeyboardEvent} event
 */
function stepByKey(event) {
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const target = event.target instanceof Element ? event.target : document.body;
  if (!steps || event.altKey || target.closest("input, select, textarea, pre")) return;

  const open = all(document, ".finding[open]", HTMLElement);
  const finding =
    open.find((it) => it.contains(target)) ?? open.find((it) => it.getBoundingClientRect().bottom > 0);
  if (finding) movers.get(finding)?.(steps);
}

/** @param {HTMLElement} finding */
function offerCopy(finding) {
  const [markdown] = all(finding, "textarea", HTMLTextAreaElement);
  const [status] = all(finding, ".footer [role=status]", HTMLElement);

  finding.querySelector(".copy")?.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(markdown.value);
      status.textContent = "Copied";
    } catch {
      markdown.hidden = false;
      markdown.select();
      status.textContent = "The browser refused, so copy the text below";
    }
  });
}

/** @param {HTMLFormElement} form */
function filterCases(form) {
  const cases = all(document, ".case", HTMLElement);
  const [count] = all(document, "#cases .count", HTMLElement);

  form.addEventListener("submit", (event) => event.preventDefault());
  const apply = () => {
    const wanted = [...new FormData(form)].filter(([, value]) => value !== "");

    for (const item of cases) {
      /** @type {Record<string, string[]>} */
      const facets = JSON.parse(item.dataset.facets ?? "{}");
      const name = item.querySelector(".name")?.textContent?.toLowerCase() ?? "";

      item.hidden = !wanted.every(([key, value]) =>
        key === "name" ? name.includes(`${value}`.toLowerCase()) : facets[key].includes(`${value}`),
      );
    }
    const shown = cases.filter((item) => !item.hidden).length;
    count.textContent = shown < cases.length ? `${shown} of ${cases.length}` : `${shown}`;
  };
  form.addEventListener("input", apply);
  // Going back, the browser fills the form in again once the page shows, and sends no event.
  addEventListener("pageshow", () => setTimeout(apply));
  addEventListener("popstate", () => setTimeout(apply));
}

/** @param {string} hash */
function reveal(hash) {
  const linked = document.getElementById(hash.slice(1));
  if (linked instanceof HTMLDetailsElement) [linked.open, linked.hidden] = [true, false];
}

showPictures();
all(document, ".finding", HTMLElement).forEach(play);
all(document, ".finding", HTMLElement).forEach(offerCopy);
all(document, ".filters", HTMLFormElement).forEach(filterCases);
// A link to where the page already is changes no hash.
for (const link of all(document, "a[href^='#']", HTMLAnchorElement)) {
  link.addEventListener("click", () => reveal(link.hash));
}
addEventListener("keydown", stepByKey);
addEventListener("hashchange", () => reveal(location.hash));
reveal(location.hash);
