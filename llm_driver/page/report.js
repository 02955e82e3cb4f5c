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
 * How many pixels of an element's height are in the window.
 * @param {Element | null} element
 */
function heightInView(element) {
  const { top, bottom } = element?.getBoundingClientRect() ?? { top: 0, bottom: 0 };
  return Math.max(0, Math.min(bottom, innerHeight) - Math.max(top, 0));
}

/**
 * The arrow keys step through the finding whose player is most in view. The focus decides only
 * among those in view, as it stays behind when the page scrolls.
 * @param {KeyboardEvent} event
 */
function stepByKey(event) {
  const steps = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  const focused = event.target instanceof Element ? event.target : document.body;
  const needsKeys = focused.matches(".filters *, pre") && heightInView(focused) > 0;
  if (!steps || event.altKey || event.metaKey || needsKeys) return;

  /** @param {HTMLElement} finding */
  const playerInView = (finding) => heightInView(finding.querySelector(".player"));
  const inView = all(document, ".finding[open]", HTMLElement)
    .filter((finding) => heightInView(finding) > 0)
    .sort((a, b) => playerInView(b) - playerInView(a) || heightInView(b) - heightInView(a));
  const chosen = inView.find((finding) => finding.contains(focused) && playerInView(finding) > 0);

  // A slider that has the focus would move as well.
  event.preventDefault();
  movers.get(chosen ?? inView[0])?.(steps);
}

/** @param {HTMLElement} copyable */
function offerCopy(copyable) {
  const [source] = all(copyable, ".source", HTMLElement);
  const [status] = all(copyable, "[role=status]", HTMLElement);

  copyable.querySelector(".copy")?.addEventListener("click", async () => {
    try {
      await navigator.clipboard.writeText(source.textContent ?? "");
      status.textContent = "Copied";
    } catch {
      source.hidden = false;
      getSelection()?.selectAllChildren(source);
      status.textContent = "The browser refused, so copy the selected text";
    }
  });
}

/** @param {HTMLFormElement} form */
function filterCases(form) {
  const cases = all(document, ".case", HTMLElement);
  const [count] = all(document, "#cases .count", HTMLElement);

  form.addEventListener("submit", (event) => event.preventDefault());
  form.addEventListener("input", () => {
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
  });
}

/**
 * Sets a filter or a slider as the reader would.
 * @param {HTMLInputElement | HTMLSelectElement} field
 * @param {string} value
 */
function enter(field, value) {
  if (field.value === value) return;
  field.value = value;
  field.dispatchEvent(new Event("input", { bubbles: true }));
}

/** @param {ParentNode} parent */
function fieldsOf(parent) {
  return [...all(parent, "input", HTMLInputElement), ...all(parent, "select", HTMLSelectElement)];
}

/**
 * Opens what a link leads to, and clears the filters if they hide it.
 * @param {string} hash
 */
function reveal(hash) {
  const linked = document.getElementById(hash.slice(1));
  if (linked instanceof HTMLDetailsElement) linked.open = true;
  if (linked?.hidden) {
    for (const field of all(document, ".filters", HTMLElement).flatMap(fieldsOf)) enter(field, "");
  }
  return linked;
}

/**
 * All that the reader has changed on the page. Each entry of the browser's history holds one.
 * @typedef {{ report: string, open: boolean[], values: string[], scroll: number }} Place
 */

/** Tells this report from the one that a later run writes to the same file. */
const REPORT = document.body.dataset.report ?? "";

function savePlace() {
  /** @type {Place} */
  const place = {
    report: REPORT,
    open: all(document, "details", HTMLDetailsElement).map((details) => details.open),
    values: fieldsOf(document).map((field) => field.value),
    scroll: scrollY,
  };
  history.replaceState(place, "");
}

/** Goes to where the reader last was on this entry of the history, or else to where it links. */
function restorePlace() {
  /** @type {Place | null} */
  const place = history.state;
  if (place?.report !== REPORT) {
    reveal(location.hash)?.scrollIntoView();
    return;
  }
  for (const [index, details] of all(document, "details", HTMLDetailsElement).entries()) {
    details.open = place.open[index];
  }
  for (const [index, field] of fieldsOf(document).entries()) enter(field, place.values[index]);
  scrollTo(0, place.scroll);
}

function keepPlace() {
  // The browser would scroll before the findings are open again.
  history.scrollRestoration = "manual";
  addEventListener("pageshow", restorePlace);
  addEventListener("popstate", restorePlace);
  addEventListener("beforeunload", savePlace);

  // Back and Forward within the page give no warning, so the place is saved once it has settled.
  let timer = 0;
  const saveSoon = () => {
    clearTimeout(timer);
    timer = setTimeout(savePlace, 200);
  };
  for (const type of ["scroll", "click", "input", "keyup"]) addEventListener(type, saveSoon);

  for (const link of all(document, "a[href^='#']", HTMLAnchorElement)) {
    link.addEventListener("click", () => {
      // A link to where the page already is keeps its entry of the history.
      if (link.hash === location.hash) history.replaceState(null, "");
      else savePlace();
      reveal(link.hash);
    });
  }
}

showPictures();
all(document, ".finding", HTMLElement).forEach(play);
all(document, ".copyable", HTMLElement).forEach(offerCopy);
all(document, ".filters", HTMLFormElement).forEach(filterCases);
addEventListener("keydown", stepByKey);
keepPlace();
