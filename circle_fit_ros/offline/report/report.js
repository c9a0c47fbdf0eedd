const slider = document.querySelector("#scans input");
function showScan() {
  document.querySelectorAll(".scan").forEach((scan, index) => {
    scan.hidden = index !== slider.valueAsNumber;
  });
}
slider.addEventListener("input", showScan);
window.addEventListener("pageshow", showScan); // A reload may restore the slider's position.

const ZOOM = 5;
for (const plot of document.querySelectorAll(".plot")) {
  const whole = plot.viewBox.baseVal.width;
  plot.addEventListener("click", (event) => {
    const zoomed = plot.classList.toggle("zoomed");
    const toPlot = plot.getScreenCTM().inverse();
    const spot = new DOMPoint(event.clientX, event.clientY).matrixTransform(toPlot);
    const side = zoomed ? whole / ZOOM : whole;
    const [left, top] = zoomed ? [spot.x - side / 2, spot.y - side / 2] : [0, 0];
    plot.setAttribute("viewBox", `${left} ${top} ${side} ${side}`);
    plot.querySelectorAll(".tick.x").forEach((tick) => tick.setAttribute("y", top + side));
    plot.querySelectorAll(".tick.y").forEach((tick) => tick.setAttribute("x", left));
  });
}
