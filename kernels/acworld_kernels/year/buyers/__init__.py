"""Named buyers, who shop beside the crowd with recurring needs of their own."""
