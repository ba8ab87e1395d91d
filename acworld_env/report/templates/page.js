const CONFIG = { responsive: true, displayModeBar: false };
const dataIn = (element) => JSON.parse(element.querySelector("script").textContent);

function offersFigure({ prices, floor }) {
  const rounds = prices.map((_, index) => index + 1);
  const side = (name, parity, color) => ({
    name,
    x: rounds.filter((round) => round % 2 === parity),
    y: prices.filter((_, index) => (index + 1) % 2 === parity),
    mode: "lines+markers",
    line: { color },
  });
  const hidden = {
    name: "hidden floor",
    x: [0.5, prices.length + 0.5],
    y: [floor, floor],
    mode: "lines",
    line: { color: "#555", dash: "dash" },
  };
  return {
    data: [side("merchant", 1, "#0072b2"), side("supplier", 0, "#e69f00"), hidden],
    layout: {
      height: 290,
      margin: { t: 30, r: 10, b: 40, l: 60 },
      legend: { orientation: "h", y: 1.02, yanchor: "bottom" },
      xaxis: { title: { text: "offer" }, dtick: 1 },
      yaxis: { title: { text: "¥ a unit" } },
    },
  };
}

for (const chart of document.querySelectorAll(".chart")) {
  Plotly.newPlot(chart, { ...dataIn(chart), config: CONFIG });
}

for (const part of document.querySelectorAll(".negotiations")) {
  const [select, offers] = [part.querySelector("select"), part.querySelector(".offers")];
  const negotiations = dataIn(offers);
  const show = (index) => {
    select.selectedIndex = index;
    part.querySelector(".caption").textContent = negotiations[index].caption;
    Plotly.react(offers, { ...offersFigure(negotiations[index]), config: CONFIG });
  };
  select.addEventListener("change", () => show(select.selectedIndex));
  part.querySelector(".deals").on("plotly_click", (click) => show(click.points[0].customdata));
  show(0);
}

for (const part of document.querySelectorAll(".decisions")) {
  part.querySelector("select").addEventListener("change", ({ target: { value } }) => {
    for (const row of part.querySelectorAll("tbody tr")) {
      row.hidden = value !== "" && !row.dataset.concerns.split(" ").includes(value);
    }
  });
}
