const ZOOM = 4; // for each click
const CLOSEST = 0.1; // m across the plot
const AROUND_A_PLACE = 4; // m across the plot
const REACH = 10; // pixels within which a click hits a segment, and a press is no drag
const MOST_LABELS = 60; // in view; more would hide the picture

function create(parent, name, attributes, text = "") {
  const element = document.createElementNS(parent.namespaceURI, name);
  Object.entries(attributes).forEach(([key, value]) => element.setAttribute(key, value));
  element.textContent = text;
  return parent.appendChild(element);
}

/** The places of a path of dots, which is a list of steps. */
function dots(path) {
  let [x, y] = [0, 0];
  const steps = path.getAttribute("d").matchAll(/m(\S+) (\S+?)h/g);
  return [...steps].map(([, dx, dy]) => ({ x: (x += +dx), y: (y += +dy) }));
}

/** A picture that zooms and pans under a grid. Places are in its SVG's units. */
class Plot {
  constructor(svg) {
    this.svg = svg;
    this.whole = svg.viewBox.baseVal.width;
    this.left = +svg.dataset.left;
    this.top = +svg.dataset.top;
    this.scale = +svg.dataset.scale;
    this.labels = [...svg.querySelectorAll(".label")].map((label) => ({
      label,
      x: +label.getAttribute("x"),
      y: +label.getAttribute("y"),
    }));
    svg.prepend((this.grid = create(svg, "g", {})));
    this.onClick = (spot) => this.show(spot, this.side / ZOOM);
    this.button = svg.parentElement.querySelector(".whole");
    this.button.addEventListener("click", () => this.show(this.centre, this.whole));
    this.listenToPointer();
    this.show(null, this.whole);
  }

  listenToPointer() {
    let grip = null;
    let dragged = false;
    this.svg.addEventListener("pointerdown", (event) => {
      [grip, dragged] = [this.spot(event), false];
    });
    this.svg.addEventListener("pointermove", (event) => {
      if (!grip || !event.buttons) return;
      const spot = this.spot(event);
      const [dx, dy] = [grip.x - spot.x, grip.y - spot.y];
      dragged ||= Math.hypot(dx, dy) > this.reach;
      if (dragged) this.show({ x: this.centre.x + dx, y: this.centre.y + dy }, this.side);
    });
    this.svg.addEventListener("click", (event) => dragged || this.onClick(this.spot(event)));
  }

  get reach() {
    return (REACH * this.side) / this.svg.clientWidth;
  }

  spot(event) {
    const toPlot = this.svg.getScreenCTM().inverse();
    return new DOMPoint(event.clientX, event.clientY).matrixTransform(toPlot);
  }

  showPlace(x, y) {
    const centre = { x: (x - this.left) * this.scale, y: (this.top - y) * this.scale };
    this.show(centre, Math.min(AROUND_A_PLACE * this.scale, this.whole / 2));
  }

  show(centre, side) {
    const zoomed = this.svg.classList.toggle("zoomed", side < this.whole);
    this.side = side = zoomed ? Math.max(side, CLOSEST * this.scale) : this.whole;
    this.centre = centre = zoomed ? centre : { x: side / 2, y: side / 2 };
    const [left, top] = [centre.x - side / 2, centre.y - side / 2];
    this.svg.setAttribute("viewBox", `${left} ${top} ${side} ${side}`);
    this.svg.style.fontSize = `${0.022 * side}px`;
    this.button.hidden = !zoomed;
    const inView = ({ x, y }) => x > left && x < left + side && y > top && y < top + side;
    const labels = this.labels.filter(inView);
    this.shown?.forEach(({ label }) => label.classList.remove("shown"));
    this.shown = labels.length > MOST_LABELS ? [] : labels;
    this.shown.forEach(({ label }) => label.classList.add("shown"));
    this.drawGrid(left, top, side);
  }

  drawGrid(left, top, side) {
    const metres = side / this.scale;
    const power = 10 ** Math.floor(Math.log10(metres / 10));
    const step = power * [1, 2, 5, 10].find((factor) => factor * power >= metres / 10);
    // Labels at the very edge would be cut off, or collide in the corner.
    const ticks = (low) => {
      const first = Math.ceil((low + 0.04 * metres) / step);
      const length = Math.floor((low + 0.95 * metres) / step) - first + 1;
      return Array.from({ length }, (_, index) => +((first + index) * step).toPrecision(12));
    };
    const text = { dx: ".3em", dy: "-.4em" };
    this.grid.replaceChildren();
    for (const tick of ticks(this.left + left / this.scale)) {
      const x = (tick - this.left) * this.scale;
      create(this.grid, "path", { class: "grid", d: `M${x} ${top}v${side}` });
      create(this.grid, "text", { ...text, x, y: top + side }, tick);
    }
    for (const tick of ticks(this.top - (top + side) / this.scale)) {
      const y = (this.top - tick) * this.scale;
      create(this.grid, "path", { class: "grid", d: `M${left} ${y}h${side}` });
      create(this.grid, "text", { ...text, x: left, y }, tick);
    }
  }
}

/** Lets a click on a rejected segment, or on its row, say why it is no circle. */
function explainMisses(scan, plot) {
  const rows = [...scan.querySelectorAll(".misses [tabindex]")];
  const misses = [...scan.querySelectorAll(".miss")].map((group, index) => ({
    group,
    row: rows[index],
    points: dots(group.firstChild),
  }));
  const sensor = scan.querySelector(".sensor").getAttribute("d").replace("h0", "");
  const verdict = scan.querySelector(".verdict");

  function choose({ group, row, points }) {
    scan.querySelectorAll(".chosen").forEach((each) => each.classList.remove("chosen"));
    [group, row].forEach((each) => each.classList.add("chosen"));
    const beams = points.map(({ x, y }) => `${sensor}L${x} ${y}`).join("");
    scan.querySelector(".beams").setAttribute("d", beams);

    const [reason, , , probability, count] = [...row.cells].map((cell) => cell.textContent);
    const { beams: span, circle, remedy } = row.dataset;
    verdict.replaceChildren();
    create(create(verdict, "p", {}), "b", {}, `Rejected: ${reason}`);
    create(verdict, "p", {}, `Beams: ${count}, from index ${span}.`);
    const best = circle ? `${circle}, with probability ${probability}` : "none could be fitted";
    create(verdict, "p", {}, `Best circle: ${best}.`);
    create(verdict, "p", {}, remedy ? `To let it through: ${remedy}` : "No setting lets it through.");
    verdict.hidden = false;

    const first = points[0];
    const length = Math.max(...points.map(({ x, y }) => Math.hypot(x - first.x, y - first.y)));
    const radius = group.querySelector(".best")?.r.baseVal.value ?? 0;
    const side = Math.max(3 * length, 5 * Math.min(radius, 2 * length), 0.5 * plot.scale);
    plot.show(points[points.length >> 1], side);
  }

  function missAt(spot) {
    let [nearest, least] = [null, plot.reach];
    for (const miss of misses) {
      for (const { x, y } of miss.points) {
        const distance = Math.hypot(x - spot.x, y - spot.y);
        if (distance < least) [nearest, least] = [miss, distance];
      }
    }
    return nearest;
  }

  const zoom = plot.onClick;
  plot.onClick = (spot) => {
    const miss = missAt(spot);
    if (miss && !miss.row.classList.contains("chosen")) choose(miss);
    else zoom(spot);
  };
  plot.svg.addEventListener("pointermove", (event) => {
    plot.svg.classList.toggle("aimed", Boolean(missAt(plot.spot(event))));
  });
  for (const miss of misses) {
    miss.row.addEventListener("click", () => choose(miss));
    miss.row.addEventListener("keydown", (event) => event.key === "Enter" && choose(miss));
  }
}

for (const svg of document.querySelectorAll(".plot")) {
  const [plot, pair] = [new Plot(svg), svg.closest(".pair")];
  pair.addEventListener("click", (event) => {
    const cells = event.target.closest(".place")?.cells;
    if (cells) plot.showPlace(+cells[1].textContent, +cells[2].textContent);
  });
  if (pair.matches(".scan")) explainMisses(pair, plot);
}

const slider = document.querySelector("#scans input");
function showScan() {
  document.querySelectorAll(".scan").forEach((scan, index) => {
    scan.hidden = index !== slider.valueAsNumber;
  });
}
slider.addEventListener("input", showScan);
window.addEventListener("pageshow", showScan); // A reload may restore the slider's position.
