"""Large catalogues, generated or imported, and the tasks that are posed on them."""
