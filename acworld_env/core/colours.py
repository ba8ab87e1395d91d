"""The colours of every chart: Okabe and Ito's, which the colour-blind can tell apart."""

BLUE, ORANGE, GREEN, RED, GREY = "#0072b2", "#e69f00", "#009e73", "#d55e00", "#555555"
PALETTE = (BLUE, ORANGE, GREEN, RED, "#cc79a7", "#56b4e9", GREY)
