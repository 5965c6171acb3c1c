// Shows the stop that the reader chose. The notebook worked out every value when the page was built.
document.querySelectorAll(".sl-talk").forEach((talk) => {
  const { wordings, policies } = JSON.parse(talk.dataset.lookups);
  const form = talk.querySelector("form");

  function show() {
    const { chat, policy, stop, setting, scores } = form.elements;
    const at = policies[policy.value][stop.value];
    [setting.value, scores.value] = [at.setting, at.scores];
    stop.setAttribute("aria-valuetext", at.setting);
    talk.querySelector("circle").setAttribute("cx", `${at.x}%`);
    talk.querySelector("circle").setAttribute("cy", `${at.y}%`);
    for (const curve of talk.querySelectorAll("g")) curve.classList.toggle("sl-chosen", curve.dataset.policy === policy.value);
    for (const list of talk.querySelectorAll("ol")) list.hidden = list.dataset.chat !== chat.value;
    let last;
    for (const turn of talk.querySelectorAll("ol:not([hidden]) li")) {
      const lines = at.lines[turn.dataset.row];
      const worded = (line) =>
        Object.assign(document.createElement(last && !last.includes(line) ? "mark" : "span"), { textContent: wordings[line] });
      turn.style.setProperty("--bot", `${at.bot[turn.dataset.row]}%`);
      turn.querySelector(".sl-told").replaceChildren(...lines.flatMap((line) => [worded(line), " "]));
      last = lines;
    }
  }

  form.addEventListener("input", show);
  form.addEventListener("submit", (event) => event.preventDefault());
  show();
});
