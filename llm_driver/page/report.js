// @ts-check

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

/** @param {HTMLElement} player */
function play(player) {
  const [range] = all(player, "input", HTMLInputElement);
  const [output] = all(player, "output", HTMLOutputElement);
  const slides = all(player, ".slide", HTMLElement);

  const show = () => {
    const current = range.valueAsNumber - Number(range.min);
    for (const [place, slide] of slides.entries()) slide.hidden = place !== current;
    output.value = `Step ${range.value} of ${range.max}`;

    const [change] = all(slides[current] ?? player, "ins, del", HTMLElement);
    change?.parentElement?.scrollTo(0, change.offsetTop - 60);
  };

  for (const button of all(player, "button", HTMLButtonElement)) {
    button.addEventListener("click", () => {
      range.stepUp(Number(button.dataset.move));
      show();
    });
  }
  range.addEventListener("input", show);
  range.value = range.max;
  show();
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

function openLinked() {
  const linked = document.getElementById(location.hash.slice(1));
  if (linked instanceof HTMLDetailsElement) linked.open = true;
}

showPictures();
all(document, ".player", HTMLElement).forEach(play);
all(document, ".finding", HTMLElement).forEach(offerCopy);
all(document, ".filters", HTMLFormElement).forEach(filterCases);
addEventListener("hashchange", openLinked);
openLinked();
