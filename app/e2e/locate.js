// locate returns the visible elements that match a query, in the page's order. locator_test.go makes the queries.
function locate(query, scope = document) {
  // The elements that have a role without saying so.
  const native = {
    article: "article",
    banner: "header:not(:is(main, section, article, aside, nav) *)",
    button: "button, summary",
    cell: "td",
    checkbox: "input[type=checkbox]",
    columnheader: "th[scope=col]",
    combobox: "select",
    complementary: "aside",
    deletion: "del",
    dialog: "dialog",
    group: "details, fieldset",
    heading: "h1, h2, h3, h4, h5, h6",
    img: "img",
    insertion: "ins",
    link: "a[href]",
    listitem: "li",
    main: "main",
    mark: "mark",
    navigation: "nav",
    paragraph: "p",
    progressbar: "progress",
    region: "section:is([aria-label], [aria-labelledby])",
    row: "tr",
    rowgroup: "thead, tbody",
    rowheader: "th[scope^=row]",
    searchbox: "input[type=search]",
    slider: "input[type=range]",
    status: "output",
    strong: "strong",
    textbox: "input[type=text], textarea",
  };
  const ofRole = (role) => `[role=${role}]` + (native[role] ? `, :is(${native[role]}):not([role])` : "");
  const namedByContent = ["button", "cell", "columnheader", "heading", "link", "rowheader", "treeitem"].map(ofRole).join();
  const tidy = (text) => text.replace(/\s+/g, " ").trim();

  function nameOf(element) {
    const labelledBy = document.getElementById(element.getAttribute("aria-labelledby"));
    const label = [...(element.labels?.[0]?.childNodes ?? [])].filter((node) => !node.contains(element));
    const content = () => element.matches(namedByContent) && element.innerText;
    return tidy(labelledBy?.textContent || element.ariaLabel || label.map((node) => node.textContent).join("") || content() || "");
  }

  const { roles, selector, states = [], name, prefix, texts = [], phrase, whole, inside, outside, having = [], index } = query;
  const holdsPhrase = (element) => element.textContent.includes(phrase);
  const [containers, excluded] = [inside, outside].map((other) => other && locate(other));
  const checks = [
    (e) => states.every((state) => e.matches(state)),
    (e) => !inside || containers.some((container) => container.contains(e.parentNode)),
    (e) => !outside || !excluded.some((container) => container.contains(e)),
    (e) => !phrase || (holdsPhrase(e) && ![...e.children].some(holdsPhrase)),
    (e) => e.checkVisibility({ visibilityProperty: true }),
    (e) => !whole || tidy(e.textContent) === phrase,
    (e) => !name || nameOf(e) === name,
    (e) => !prefix || nameOf(e).startsWith(prefix),
    (e) => texts.every((text) => e.innerText?.includes(text) || nameOf(e).includes(text)),
    (e) => having.every((part) => locate(part, e).length > 0),
  ];
  const candidates = scope.querySelectorAll(roles?.map(ofRole).join() ?? selector ?? "*");
  const found = [...candidates].filter((element) => checks.every((check) => check(element)));
  return index === undefined ? found : found.slice(index, index + 1);
}
