// What a reader does with a drawn chart: tap it, move its sliders, and save it.
const slHandling = (function () {
  "use strict";

  const FINGER = 24; // How far from a dot a tap may land, in pixels
  const SVG = "http://www.w3.org/2000/svg";
  const nearest = (items, distance) => items.reduce((a, b) => (distance(b) < distance(a) ? b : a), items[0]);

  const hideTooltip = () => document.getElementById("vg-tooltip-element")?.classList.remove("visible");
  for (const kind of ["input", "scroll", "pointerdown"]) document.addEventListener(kind, hideTooltip, true);

  // Vega shows a tooltip when a pointer moves over a mark, which a tap never does.
  function showTooltip(host, view, event) {
    if (!event.target.closest("svg")) return;
    const distance = (mark) => {
      const box = mark.getBoundingClientRect();
      return Math.hypot(box.x + box.width / 2 - event.clientX, box.y + box.height / 2 - event.clientY);
    };
    const dots = [...host.querySelectorAll(".mark-symbol path")].filter((dot) => dot.__data__?.tooltip);
    const dot = nearest(dots.reverse(), distance);
    const item = (dot && distance(dot) <= FINGER ? dot : event.target).__data__;
    if (item?.tooltip) view.tooltip()(null, event, item, item.tooltip);
  }

  // Beside a slider go the value and the scores of the rows that it has picked.
  function readOut(host, view, readouts) {
    for (const [name, stops] of Object.entries(readouts || {})) {
      const input = host.querySelector(`input[name="${name}"]`);
      const output = document.createElement("output");
      input.nextElementSibling.hidden = true;
      input.closest(".vega-bind").append(output);
      const show = () => {
        const [value, scores] = nearest(stops, ([at]) => Math.abs(at - view.signal(name)));
        output.value = [Number(value.toPrecision(6)), scores].filter((part) => part !== "").join(": ");
        input.setAttribute("aria-valuetext", output.value);
      };
      view.addSignalListener(name, show);
      show();
    }
  }

  function element(tag, attributes, textContent = "") {
    const made = Object.assign(document.createElementNS(SVG, tag), { textContent });
    Object.entries(attributes).forEach(([name, value]) => made.setAttribute(name, value));
    return made;
  }

  // The panels as they stand, one under another, with their titles and any label of a record.
  function asSvg(figure) {
    const picture = element("svg", { color: "#1f2630", "font-family": "sans-serif", "font-size": 12 });
    picture.append(element("title", {}, figure.querySelector(".sl-alt").textContent));
    picture.append(element("rect", { width: "100%", height: "100%", fill: "white" }));
    let [width, height] = [0, 0];
    for (const part of figure.querySelectorAll(".sl-title, .sl-subtitle, .sl-chart svg, .vega-bind")) {
      if (part.matches("svg")) {
        const copy = picture.appendChild(part.cloneNode(true));
        copy.setAttribute("y", height + 8);
        width = Math.max(width, part.width.baseVal.value);
        height += part.height.baseVal.value + 8;
        continue;
      }
      for (const line of part.innerText.replace(/\s+/g, " ").match(/\S.{0,59}(?= |$)|\S+/g) || []) {
        picture.append(element("text", { x: 6, y: (height += 16), fill: "currentColor" }, line));
        width = Math.max(width, 7 * line.length);
      }
    }
    picture.setAttribute("width", width);
    picture.setAttribute("height", height + 8);
    return new XMLSerializer().serializeToString(picture);
  }

  function offerSvg(figure) {
    const button = Object.assign(document.createElement("button"), { className: "sl-data", textContent: "Save as SVG" });
    const download = `${figure.querySelector("a[download]")?.download.slice(0, -4) ?? "figure"}.svg`;
    button.addEventListener("click", () => {
      const href = `data:image/svg+xml;charset=utf-8,${encodeURIComponent(asSvg(figure))}`;
      Object.assign(document.createElement("a"), { href, download }).click();
    });
    figure.querySelector("figcaption").append(" ", button);
  }

  return { showTooltip, readOut, offerSvg };
})();
