// Filters and pages each list of episodes. A control is named after a row's data attribute.
for (const episodes of document.querySelectorAll(".episodes")) {
  const form = episodes.querySelector(".filters");
  const rows = [...episodes.querySelector(".list").children];
  const more = episodes.querySelector(".more");
  const step = Number(more.dataset.step);
  let most = step;

  const matches = (row, [name, value]) =>
    name === "text"
      ? row.firstElementChild.textContent.toLowerCase().includes(value.trim().toLowerCase())
      : row.dataset[name] === value;

  const show = () => {
    const wanted = [...new FormData(form)].filter(([, value]) => value);
    let found = 0;
    for (const row of rows) {
      row.hidden = !wanted.every((each) => matches(row, each)) || ++found > most;
    }
    const count = (n) => n.toLocaleString("en");
    form.querySelector("output").value = `${count(Math.min(found, most))} of ${count(found)} shown`;
    more.hidden = found <= most;
  };

  form.addEventListener("input", () => ((most = step), show()));
  form.addEventListener("submit", (event) => event.preventDefault());
  more.addEventListener("click", () => ((most += 4 * step), show()));
  addEventListener("pageshow", show); // by then, going back has restored the controls
  show();
}
